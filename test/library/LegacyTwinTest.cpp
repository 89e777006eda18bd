// A relaxed operation has the machine code of the legacy call that it replaces.

#include "test/library/Library.h"

#include "llvm/Object/ObjectFile.h"

#include <map>

namespace fencelint::test {
namespace {

using Sections = std::map<std::string, std::string>;

class LegacyTwin : public LibraryOnTarget {
protected:
  /// The language and the kind of linking vary with the target, to cover them at no extra cost.
  static Arguments options() {
    if (GetParam().arch >= 120)
      return {"-std=c++20", "-rdc=true"};
    return {GetParam().arch >= 80 ? "-std=c++17" : "-std=c++14"};
  }

  void compileSections(const std::string &define, Sections &sections) const {
    Arguments arguments = options();
    arguments.insert(arguments.end(), {define, "-cubin", source("overloads.cu"), "-o", "out"});
    ASSERT_TRUE(succeeds(compile(arguments)));
    const auto cubin = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(path("out")));
    for (const llvm::object::SectionRef &section : cubin.getBinary()->sections())
      sections[llvm::cantFail(section.getName()).str()] = llvm::cantFail(section.getContents());
  }
};

// Comparing every section also shows that the library adds no symbol and no data.
TEST_P(LegacyTwin, HasTheSameCubin) {
  Sections legacy, scoped;
  ASSERT_NO_FATAL_FAILURE(compileSections("-DLEGACY", legacy));
  ASSERT_NO_FATAL_FAILURE(compileSections("-DSCOPED", scoped));
  EXPECT_TRUE(legacy.contains(".text._Z13atomicAdd_intPiii"));
  EXPECT_EQ(legacy.size(), scoped.size());
  for (const auto &[name, bytes] : legacy)
    EXPECT_TRUE(bytes == scoped[name]) << name << " differs";
}

INSTANTIATE_TEST_SUITE_P(Library, LegacyTwin,
                         testing::Values(nvccFor(50), nvccFor(60), nvccFor(70), nvccFor(80),
                                         nvccFor(90), nvccFor(120)));

} // namespace
} // namespace fencelint::test
