#include "test/package/Packaging.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char *legacy = "__global__ void count(int *n) { atomicAdd(n, 1); }\n";
constexpr const char *clean = "__global__ void clear(int *n) { *n = 0; }\n";

class PreCommit : public Packaging {
protected:
  void SetUp() override {
    if (!llvm::sys::findProgramByName("pre-commit"))
      GTEST_SKIP() << "needs pre-commit";
  }

  /// Makes a repository in user/ whose commits run `hook`, an entry of pre-commit's list.
  void adopt(const std::string &hook) const {
    std::string url = publishSources();
    expect(0, {"git", "--git-dir=origin.git", "tag", "v1"});
    write("user/.pre-commit-config.yaml",
          "repos:\n- repo: " + url + "\n  rev: v1\n  hooks:\n  - " + hook + "\n");
    inRepository(0, {"git", "init", "--quiet"});
    inRepository(0, {"pre-commit", "install"});
  }

  std::string inRepository(int status, std::vector<std::string> arguments) const {
    std::string programs = llvm::sys::Process::GetEnv("PATH").value_or("");
    arguments.insert(arguments.begin(),
                     {"PATH=" FENCELINT_BINARY_DIR "/bin:" + programs,
                      "PRE_COMMIT_HOME=" + path("hooks"), "XDG_CACHE_HOME=" + path("cache")});
    return expect(status, std::move(arguments), "user");
  }

  std::string commit(int status) const {
    inRepository(0, {"git", "add", "--all"});
    return inRepository(status, {"git", "commit", "--message=Change"});
  }
};

TEST_F(PreCommit, StopsLegacyCallsInTheFilesOfACommit) {
  adopt("id: fencelint");
  write("user/old.cu", legacy);
  write("user/gone.cu", legacy);
  inRepository(0, {"git", "add", "--all"});
  inRepository(0, {"git", "commit", "--no-verify", "--message=Before"});

  inRepository(0, {"git", "rm", "gone.cu"});
  write("user/-dash.cu", legacy);
  write("user/un été.cu", "#include \"bump.cuh\"\n__global__ void run(int *n) { bump(n); }\n");
  write("user/bump.cuh", "template <class T> __device__ void bump(T *n) { atomicAdd(n, 1); }\n");
  write("user/with space.cu", legacy);
  EXPECT_THAT(commit(1), AllOf(HasSubstr("-dash.cu:1:"), HasSubstr("bump.cuh:1:"),
                               HasSubstr("with space.cu:1:"), HasSubstr("exit code: 1"),
                               Not(HasSubstr("old.cu")), Not(HasSubstr("gone.cu"))));

  write("user/-dash.cu", clean);
  write("user/bump.cuh", "template <class T> __device__ void bump(T *n) { ++*n; }\n");
  write("user/with space.cu", clean);
  EXPECT_THAT(commit(0), HasSubstr("Passed"));

  // With no file left to name, the command would check the whole repository.
  inRepository(0, {"git", "rm", "with space.cu"});
  EXPECT_THAT(commit(0), HasSubstr("no files to check"));
  EXPECT_THAT(inRepository(1, {"pre-commit", "run", "--all-files"}), HasSubstr("old.cu:1:"));
}

TEST_F(PreCommit, TellsHostCodeFromDeviceCodeInAnOrdinaryHeader) {
  adopt("id: fencelint");
  write("user/old.cu", legacy);
  write("user/host.cpp", "#include <some/library.h>\n");
  inRepository(0, {"git", "add", "host.cpp"});
  EXPECT_THAT(inRepository(0, {"git", "commit", "--message=Host"}), HasSubstr("Passed"));

  write("user/device.h", legacy);
  EXPECT_THAT(commit(1), HasSubstr("device.h:1:"));
}

TEST_F(PreCommit, KnowsTheProjectsOwnMacrosForDeviceCode) {
  adopt("id: fencelint");
  write("user/port.h", "#define DEVICE __device__ inline\n");
  write("user/wait.h",
        "#include \"port.h\"\nDEVICE void wait(int *flag) { while (*flag == 0) {} }\n");
  EXPECT_THAT(commit(1), HasSubstr("wait.h:2:"));
}

TEST_F(PreCommit, PassesOnOptionsAndCompilerFlags) {
  adopt("{id: fencelint, args: [--checks=-fencelint-legacy-fence, --, -DONE=1, -include, two.h]}");
  write("user/two.h", "#define TWO 2\n");
  write("user/-a.cu", "__global__ void a(int *n) { __threadfence(); atomicAdd(n, ONE + TWO); }\n");
  EXPECT_THAT(commit(1), AllOf(HasSubstr("exit code: 1"), HasSubstr("[fencelint-legacy-atomic]"),
                               Not(HasSubstr("[fencelint-legacy-fence]"))));
}

TEST_F(PreCommit, MigratesAndLetsTheNextTryThrough) {
  adopt("id: fencelint-migrate");
  write("user/-new one.cu", legacy);
  EXPECT_THAT(commit(1), HasSubstr("files were modified"));
  EXPECT_THAT(read("user/-new one.cu"), HasSubstr("fetch_add(1, scoped::relaxed)"));
  EXPECT_THAT(commit(0), HasSubstr("Passed"));
}

} // namespace
} // namespace fencelint::test
