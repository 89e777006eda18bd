#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

constexpr const char *none = "--cuda-path=none";

class NoToolkit : public Command {
protected:
  /// Runs the command where the toolkits that this machine has are out of sight.
  ProcessResult onBareMachine(const Words &arguments) const {
    Words command = {"unshare",
                     "--map-root-user",
                     "--mount",
                     "sh",
                     "-c",
                     R"(for kit in /usr/local/cuda "$0/cuda"; do
             [ ! -d "$kit" ] || mount -t tmpfs none "$kit" || exit
           done
           exec env -i PATH=/nonexistent "$0/bin/fencelint" "$@")",
                     FENCELINT_BINARY_DIR};
    llvm::append_range(command, arguments);
    return run(command);
  }
};

TEST_F(NoToolkit, FindingsAndEditsAreTheToolkits) {
  for (std::string folder : {"forms", "ordering"})
    std::filesystem::copy(FENCELINT_SOURCE_DIR "/test/fixtures/" + folder, path(folder));
  for (Words command : {Words{"check", "--strict"}, Words{"migrate", "--repair", "--diff"}}) {
    ProcessResult expected = fencelint(command);
    command.emplace_back(none);
    ProcessResult found = fencelint(command);
    EXPECT_THAT(found.out, HasSubstr("ordering/"));
    EXPECT_THAT(found.err, Not(HasSubstr("not analysed")));
    EXPECT_EQ(found.out, expected.out);
    EXPECT_EQ(found.status, expected.status);
  }
}

TEST_F(NoToolkit, MigratedCodeParses) {
  write("k.cu", legacy);
  exits(0, {"migrate", none});
  EXPECT_EQ(read("k.cu"), migrated);
  exits(0, {"check", none, "--", "-arch=sm_52"});
}

TEST_F(NoToolkit, IsTheFallback) {
  write("k.cu", legacy);
  if (onBareMachine({"--version"}).status != 0)
    GTEST_SKIP() << "hiding the toolkit needs user namespaces";
  write("compile_commands.json", R"([{"directory": ")" + path() + R"(", "file": "k.cu", "command":
            "/gone/bin/nvcc -I/gone/include -isystem /gone/include/cccl -c k.cu"}])");
  ProcessResult result = onBareMachine({"check", "--no-cache"});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, HasSubstr("[fencelint-legacy-atomic]"));
  EXPECT_THAT(result.err, testing::StartsWith("fencelint: warning: found no CUDA toolkit"));
}

TEST_F(NoToolkit, AnInstalledToolkitsFoldersAreDropped) {
  for (std::string header :
       {"cuda_runtime.h", "cuda_runtime_api.h", "driver_types.h", "cccl/cuda/atomic"})
    write("kit/include/" + header, "#error the toolkit's\n");
  write("own/config.h", "");
  write("src/k.cu",
        std::string("#include <config.h>\n#include <cuda/atomic>\n#include <cuda_runtime.h>\n") +
            legacy);
  write("src/host.c", "#include <cuda_runtime.h>\nvolatile cudaError_t last;\n");
  writeDatabase({"src/k.cu"},
                "-I../kit/include -I../kit/include/cccl -isystem ../kit/include -I../own");
  EXPECT_THAT(exits(1, {"check", none, "src"}), Not(HasSubstr("toolkit")));
  exits(1, {"check", "src", "-p", "build", "--", none});

  write("compile_commands.json",
        R"([{"directory": ")" + path() +
            R"(", "file": "src/host.c", "command": "cc -Ikit/include -c src/host.c"}])");
  exits(0, {"check", none, "-p", ".", "src/host.c"});
}

TEST_F(NoToolkit, WhatIsNotDeclaredIsNotAnalysedWhateverTheCacheHolds) {
  write("header.cu",
        "#include <cuda_occupancy.h>\n__global__ void k(volatile int *a) { *a = 1; }\n");
  write("name.cu", "void f(volatile int *) { cudaCtxResetPersistingL2Cache(); }\n");
  exits(0, {"check"});
  std::string output = exits(2, {"check", none});
  EXPECT_THAT(output, HasSubstr("header.cu: note: not analysed; no CUDA toolkit is in use"));
  EXPECT_THAT(output, HasSubstr("'cuda_occupancy.h' file not found"));
  EXPECT_THAT(output, HasSubstr("name.cu: note: not analysed; no CUDA toolkit is in use"));
  exits(0, {"check"});
}

TEST_F(NoToolkit, VerifyingIsRefusedInOneLine) {
  write("k.cu", legacy);
  for (const Words &command :
       {Words{"verify", none, "k.cu", "k.cu"}, Words{"verify", none, "--since", "HEAD"},
        Words{"migrate", none, "--verify"}}) {
    std::string output = exits(2, command);
    EXPECT_THAT(output, HasSubstr("verifying needs nvcc"));
    EXPECT_EQ(llvm::count(output, '\n'), 1);
  }
  EXPECT_EQ(read("k.cu"), legacy);
}

} // namespace
} // namespace fencelint::test
