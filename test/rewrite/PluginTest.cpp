#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class Plugin : public Migration {
protected:
  /// Runs an unmodified clang-tidy, with the commands that fencelint exports.
  ProcessResult tidy(const Words &arguments) const {
    EXPECT_EQ(fencelint({"export-commands", "-o", "tidy"}).status, 0);
    std::string plugin = FENCELINT_BINARY_DIR "/lib/fencelint-tidy.so";
    std::string program = FENCELINT_LLVM_BIN_DIR "/clang-tidy";
    Words command = {program, "-load=" + plugin, "--checks=-*,fencelint-*", "--header-filter=.*",
                     "-p=tidy"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run(command);
  }
};

TEST_F(Plugin, FixesAsTheCommandDoes) {
  Words files = {"macros.cu", "operands.cu", "scopes.cu", "templates.cu"};
  Words arguments = {"--fix"};
  for (const std::string &file : files) {
    std::string text =
        llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/test/fixtures/forms/" + file));
    write("plugin/" + file, text);
    write("command/" + file, text);
    arguments.push_back("plugin/" + file);
  }
  ProcessResult result = tidy(arguments);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  fencelint({"migrate", "-j1", "command"});
  for (const std::string &file : files) {
    EXPECT_THAT(read("plugin/" + file), HasSubstr("scoped::atomic_ref"));
    EXPECT_EQ(read("plugin/" + file), read("command/" + file));
  }
}

TEST_F(Plugin, AddsOneIncludeToEachFile) {
  given("shared.cuh", R"(
#pragma once
+#include <scoped/atomic.h>
+
-__device__ inline void publish() { __threadfence(); }
+__device__ inline void publish() { scoped::atomic_thread_fence(scoped::seq_cst, scoped::device); }
)");
  given("a.cu", R"(
#include "shared.cuh"
+#include <scoped/atomic.h>
__global__ void k(int *a) {
  atomicAdd(a, 1); // NOLINT
-  __threadfence();
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);
-  atomicOr(a, atomicSub(a, 1));
+  scoped::atomic_ref(*a, scoped::device).fetch_or(scoped::atomic_ref(*a, scoped::device).fetch_sub(1, scoped::relaxed), scoped::relaxed);
}
)");
  given("b.cu", "#include \"shared.cuh\"\n");
  ProcessResult result = tidy({"--fix", "a.cu", "b.cu"});
  EXPECT_THAT(result.out, HasSubstr("a.cu:4:3: warning: '__threadfence' leaves its order (seq_cst) "
                                    "and scope (device) implicit [fencelint-legacy-fence]"));
  expectTextsAfter();
}

} // namespace
} // namespace fencelint::test
