#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

/// Builds a small project with the real rules for layers.
class Layers : public Workspace {
protected:
  ProcessResult build(const std::string &siblingRule, const std::string &lowerSource) const {
    for (std::string script : {"Layers.cmake", "CheckIncludes.cmake"})
      write("cmake/" + script, llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/cmake/" + script)));
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(layers CXX)
include(cmake/Layers.cmake)
add_library(LLVM INTERFACE)
add_library(fencelint-settings INTERFACE)
target_include_directories(fencelint-settings INTERFACE ${PROJECT_SOURCE_DIR})
add_subdirectory(checks/rules/lower)
add_subdirectory(checks/upper)
add_subdirectory(checks/rules/sibling)
)");
    write("checks/rules/lower/CMakeLists.txt", "fencelint_layer()\n");
    write("checks/rules/lower/Lower.h", "");
    write("checks/rules/lower/Lower.cpp", lowerSource);
    write("checks/upper/CMakeLists.txt", "fencelint_layer(USES rules/lower)\n");
    write("checks/upper/Upper.h", "");
    write("checks/upper/Upper.cpp", "#include \"checks/rules/lower/Lower.h\"\n");
    write("checks/rules/sibling/CMakeLists.txt", siblingRule);
    write("checks/rules/sibling/Sibling.cpp", "");
    ProcessResult configured = run({FENCELINT_CMAKE, "-S", ".", "-B", "out"});
    return configured.status != 0 ? configured : run({FENCELINT_CMAKE, "--build", "out"});
  }
};

TEST_F(Layers, ALayerMayIncludeWhatItUses) {
  ProcessResult result = build("fencelint_layer()\n", "");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Layers, AnIncludeFromAboveOrOfClangFailsTheBuild) {
  for (std::string header : {"checks/upper/Upper.h", "clang/AST/Expr.h"}) {
    ProcessResult result = build("fencelint_layer()\n", "#include \"" + header + "\"\n");
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.out + result.err, testing::ContainsRegex("not[ \n]+in[ \n]+a[ \n]+layer"));
  }
}

TEST_F(Layers, RulesMayNotUseEachOther) {
  EXPECT_THAT(build("fencelint_layer(USES rules/lower)\n", "").err, HasSubstr("may not use"));
}

} // namespace
} // namespace fencelint::test
