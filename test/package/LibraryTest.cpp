#include "test/package/Packaging.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class PackagedLibrary : public Packaging {
protected:
  /// Configures a project that gets the library with `lines`. Unless `options` say otherwise,
  /// looking for one of the tool's dependencies is an error.
  std::string configure(int status, const std::string &lines,
                        const std::vector<std::string> &options = {}) const {
    write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11)
)" + lines + R"(
add_executable(user main.cpp)
target_link_libraries(user PRIVATE scoped::scoped)
install(TARGETS user)
)");
    write("user/main.cpp", R"(#include <scoped/atomic.h>
static_assert(__cplusplus == 201402L, "the target asks for C++14, and no more");
int main() {
  int count = 40;
  scoped::atomic_add(&count, 2, scoped::relaxed, scoped::system);
  return count;
}
)");
    std::vector<std::string> command = {"cmake", "-S", "user", "-B", "build", "-G", "Ninja"};
    for (const std::string package : {"LLVM", "CUDAToolkit", "GTest"})
      command.push_back("-DCMAKE_DISABLE_FIND_PACKAGE_" + package + "=ON");
    llvm::append_range(command, options);
    return expect(status, command);
  }

  void buildAndRun() const {
    expect(0, {"cmake", "--build", "build"});
    expect(42, {"build/user"});
  }

  /// Returns the option that makes a project find it.
  std::string install(const std::string &source) const {
    expect(0, {"CC=false", "CXX=false", "cmake", "-S", source, "-B", "library", "-G", "Ninja",
               "-DFENCELINT_BUILD_TOOL=OFF"});
    expect(0, {"cmake", "--install", "library", "--prefix", path("staged")});
    expect(0, {"mv", "staged", "déjà là"});
    return "-DCMAKE_PREFIX_PATH=" + path("déjà là");
  }

  std::string fetch() const {
    return "include(FetchContent)\nFetchContent_Declare(fencelint GIT_REPOSITORY \"" +
           publishSources() + "\" GIT_TAG main)\nFetchContent_MakeAvailable(fencelint)\n";
  }

  std::string installUser() const {
    expect(0, {"cmake", "--install", "build", "--prefix", path("out")});
    return expect(0, {"find", "out", "-type", "f"});
  }

  void expectParentUndisturbed() const {
    EXPECT_THAT(read("build/CMakeCache.txt"),
                AllOf(HasSubstr("\nCMAKE_BUILD_TYPE:STRING=\n"), Not(HasSubstr("BUILD_TESTING")),
                      Not(HasSubstr("CMAKE_PROJECT_VERSION")), Not(HasSubstr("\nCPACK_"))));
    EXPECT_FALSE(exists("build/compile_commands.json"));
  }
};

TEST_F(PackagedLibrary, InstallsFromACopyOfItsFolderWithNoCompiler) {
  expect(0, {"cp", "-r", FENCELINT_SOURCE_DIR "/lib", "lib"});
  std::string prefix = install("lib");
  expect(0, {"rm", "-r", "lib", "library"});
  configure(0, "find_package(scoped " FENCELINT_VERSION " EXACT REQUIRED)", {prefix});
  buildAndRun();
}

TEST_F(PackagedLibrary, InstallsFromTheRootAndStatesItsVersion) {
  std::string prefix = install(FENCELINT_SOURCE_DIR);
  EXPECT_THAT(configure(1, "find_package(scoped 99 REQUIRED)", {prefix}),
              HasSubstr("version: " FENCELINT_VERSION));
  configure(0, "find_package(scoped REQUIRED)", {prefix});
  buildAndRun();
}

TEST_F(PackagedLibrary, IsAllThatAParentFetches) {
  configure(0, fetch());
  buildAndRun();
  expectParentUndisturbed();
  EXPECT_THAT(read("build/CMakeCache.txt"), Not(HasSubstr("CMAKE_C_COMPILER")));
  EXPECT_EQ(installUser(), "out/bin/user\n");
}

TEST_F(PackagedLibrary, IsInstalledWithAParentThatAsks) {
  configure(0, "set(SCOPED_INSTALL ON)\n" + fetch());
  buildAndRun();
  EXPECT_THAT(installUser(), AllOf(HasSubstr("out/include/scoped/atomic.h"),
                                   HasSubstr("out/share/cmake/scoped/scopedConfig.cmake")));
}

TEST_F(PackagedLibrary, ComesWithTheToolForAParentThatAsks) {
  configure(0, "set(FENCELINT_BUILD_TOOL ON)\n" + fetch(),
            {"-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=OFF"});
  expectParentUndisturbed();
  EXPECT_THAT(expect(0, {"ninja", "-C", "build", "-t", "commands", "fencelint"}),
              AllOf(HasSubstr("-std=c++20"), HasSubstr("_deps/fencelint-build/bin/fencelint")));
  expect(0, {"cmake", "--build", "build", "--target", "user"});
  expect(42, {"build/user"});
}

} // namespace
} // namespace fencelint::test
