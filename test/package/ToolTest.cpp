#include "test/package/Packaging.h"

#include "llvm/Support/FileSystem.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class InstalledTool : public Packaging {
protected:
  static constexpr const char *home = "outils installés";

  /// Installs, moves the tree to `home`, and leaves a link to the command in another folder.
  void installAndMove(const std::string &build) const {
    expect(0, {"cmake", "--install", build, "--prefix", path("staged")});
    expect(0, {"mv", "staged", home});
    expect(0, {"ln", "-s", path(home) + "/bin/fencelint", "linked"});
  }

  std::string installed(int status, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"XDG_CACHE_HOME=" + path("cache"), path("linked")});
    return expect(status, std::move(arguments), "sample");
  }

  void configureSample() const {
    expect(0, {"cp", "-r", FENCELINT_SOURCE_DIR "/test/package/sample", "sample"});
    expect(0, {"cmake", "-S", "sample", "-B", "sample/build", "-G", "Ninja",
               std::string("-DCMAKE_CUDA_COMPILER=") + FENCELINT_NVCC,
               "-DCMAKE_CUDA_ARCHITECTURES=80", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  }

  /// `library` tells the sample's CMakeLists.txt where to get scoped::scoped.
  void checkMigrateAndBuildSample(std::vector<std::string> library) const {
    EXPECT_THAT(installed(1, {"check", "-p", "build"}),
                AllOf(HasSubstr("include/tally.cuh:4:3"), HasSubstr("src/main.cu:7:3")));
    EXPECT_THAT(installed(0, {"migrate", "--verify", "-p", "build"}),
                AllOf(HasSubstr("rewrote 2 calls in 2 files"), HasSubstr("identical")));
    EXPECT_THAT(read("sample/include/tally.cuh"),
                HasSubstr("fetch_add(Count(1), scoped::relaxed)"));

    library.insert(library.begin(), {"cmake", "sample/build"});
    expect(0, library);
    expect(0, {"cmake", "--build", "sample/build"});
    EXPECT_TRUE(exists("sample/build/sample"));
    installed(0, {"check", "-p", "build"});
  }
};

TEST_F(InstalledTool, MigratesASampleAfterBeingMoved) {
  installAndMove(FENCELINT_BINARY_DIR);
  configureSample();
  ASSERT_FALSE(HasFailure());

  installed(0, {"export-commands", "-p", "build", "-o", path("clang/compile_commands.json")});
  EXPECT_THAT(read("clang/compile_commands.json"),
              AllOf(HasSubstr(path(home) + "/share/fencelint"),
                    Not(HasSubstr(FENCELINT_SOURCE_DIR "/rewriter")),
                    Not(HasSubstr(FENCELINT_SOURCE_DIR "/lib"))));
  std::string clangTidy = FENCELINT_LLVM_BIN_DIR "/clang-tidy";
  EXPECT_THAT(expect(0, {clangTidy, "-p", "clang", "-load=" + path(home) + "/lib/fencelint-tidy.so",
                         "-checks=-*,fencelint-*", "sample/src/main.cu"}),
              HasSubstr("[fencelint-legacy-fence]"));

  checkMigrateAndBuildSample({"-DSCOPED_INSTALLED=ON", "-DCMAKE_PREFIX_PATH=" + path(home)});
  EXPECT_THAT(read("sample/build/CMakeCache.txt"), HasSubstr(path(home) + "/share/cmake/scoped"));
}

TEST_F(InstalledTool, HoldsCopiesOfAllThatTheBuildFolderOffers) {
  installAndMove(FENCELINT_BINARY_DIR);
  EXPECT_EQ(expect(0, {"find", ".", "-type", "l"}, home), "");
  for (const std::string folder : {"/include/scoped", "/share/fencelint"})
    expect(0, {"diff", "-r", FENCELINT_BINARY_DIR + folder, home + folder});
  EXPECT_TRUE(exists(path(home) + "/share/doc/fencelint/docs/migrating.md"));

  expect(0, {"./linked", "vendor", "third_party"});
  expect(0, {"diff", "-r", FENCELINT_SOURCE_DIR "/lib/include", "third_party"});
  if (llvm::sys::fs::exists(FENCELINT_BINARY_DIR "/bin/fencelint-clangd"))
    EXPECT_THAT(expect(0, {"bin/fencelint-clangd", "--version"}, home), HasSubstr("clangd"));
}

TEST_F(InstalledTool, MigratesASampleWhenBuiltFromAGitUrl) {
  std::string url = publishSources();
  expect(0, {"git", "clone", "--quiet", url, "clone"});
  expect(0, {"cmake", "-C", FENCELINT_SETTINGS, "-S", "clone", "-B", "clone/build", "-G", "Ninja",
             "-DBUILD_TESTING=OFF"});
  expect(0, {"CCACHE_BASEDIR=" + path("clone"), "cmake", "--build", "clone/build"});
  installAndMove("clone/build");
  // What still works now cannot be reaching back into the sources or the build folder.
  expect(0, {"rm", "-rf", "clone"});
  configureSample();
  ASSERT_FALSE(HasFailure());

  checkMigrateAndBuildSample({"-DSCOPED_URL=" + url});
}

} // namespace
} // namespace fencelint::test
