// The whole library compiles with every compiler, and wherever a migration puts it.

#include "test/library/Library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using WholeApi = LibraryOnTarget;

// HostileMacros does the same for the newer compilers.
TEST_P(WholeApi, CompilesForHostAndDevice) {
  EXPECT_TRUE(succeeds(compile({"-std=c++14", "-c", source("whole_api.cu")})));
}

INSTANTIATE_TEST_SUITE_P(Library, WholeApi, testing::Values(nvccFor(50)));

TEST_F(Library, CompilesWithClangForOldArchitectures) {
  ASSERT_TRUE(
      succeeds(compile({Compiler::ClangCuda, 50}, {"-std=c++14", "--cuda-device-only", "-O1", "-S",
                                                   source("whole_api.cu"), "-oout"})));
  EXPECT_THAT(read("out"), HasSubstr("cas.b32"));
  EXPECT_THAT(read("out"), Not(HasSubstr("cas.b16")));
}

using PlainCxx = LibraryOnTarget;

TEST_P(PlainCxx, LinksWithNoFurtherLibraryAndRuns) {
  for (const auto &[standard, option] :
       {std::pair{"-std=c++14", "-DSCOPED_DEBUG"}, {"-std=c++20", "-O2"}}) {
    ASSERT_TRUE(succeeds(compile({standard, option, source("whole_api.cu"), "-o", "program"})));
    EXPECT_TRUE(succeeds(run({path("program")})));
  }
}

TEST_P(PlainCxx, DeclaresNothingInCOrBeforeCxx14) {
  write("shared.h", "#include <scoped/atomic.h>\nextern int scoped;\n");
  for (const auto &[language, standard] :
       {std::pair{"-xc", "-std=c89"}, {"-xc++", "-std=c++98"}, {"-xc++", "-std=c++11"}})
    EXPECT_TRUE(succeeds(compile({language, standard, "-fsyntax-only", "shared.h"}))) << standard;
}

INSTANTIATE_TEST_SUITE_P(Library, PlainCxx,
                         testing::Values(Target{Compiler::Gcc}, Target{Compiler::Clang}));

class Nvrtc : public Library {
protected:
  void SetUp() override { requireCuda12("lib/libnvrtc.so"); }
};

TEST_F(Nvrtc, CompilesTheWholeApi) {
  // conda keeps the headers in a folder named after the processor.
  const std::string library = realPath(cuda12("lib/libnvrtc.so"));
  const std::string include = "-I" + llvm::sys::path::parent_path(library).str() + "/../include";
  ASSERT_TRUE(succeeds(
      compile({Compiler::Gcc}, {include, source("nvrtc.cu"), "-o", "nvrtc", "-L" + cuda12("lib"),
                                "-lnvrtc", "-Xlinker", "-rpath=" + cuda12("lib")})));

  const ProcessResult result =
      run({path("nvrtc"), source("whole_api.cu"), "-arch=compute_90", "-std=c++14",
           "-DSCOPED_DEBUG", include, std::string("-I") + includeFolder});
  EXPECT_TRUE(succeeds(result));
  EXPECT_THAT(result.err, Not(HasSubstr("warning")));
  EXPECT_THAT(result.out, HasSubstr("cas.b128"));
}

/// Whether a program may define this name as a macro and still expect the library to compile.
bool isLeftToUsers(llvm::StringRef name) {
  static const std::set<llvm::StringRef> keywords = {
#define KEYWORD(name, flags) #name,
#define PPKEYWORD(name) #name,
#define CXX_KEYWORD_OPERATOR(name, token) #name,
#include "clang/Basic/TokenKinds.def"
  };
  static const std::set<llvm::StringRef> standard = {"CUDA_VERSION", "abort",  "fputs",
                                                     "memcpy",       "size_t", "stderr"};
  return llvm::isAlpha(name.front()) && !keywords.contains(name) && !standard.contains(name) &&
         !name.starts_with("SCOPED_");
}

class HostileMacros : public LibraryOnTarget {
protected:
  /// Taken from the headers' text, so that a new name there is tried without being listed here.
  static std::set<std::string> wordsOfTheLibrary() {
    std::set<std::string> words;
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator file(includeFolder, error), end; file != end;
         file.increment(error)) {
      if (llvm::sys::fs::is_directory(file->path()))
        continue;
      const std::string code = llvm::cantFail(readFile(file->path()));
      std::string text;
      for (const llvm::StringRef line : llvm::split(code, '\n'))
        text += line.split("//").first.str() + " ";
      std::ranges::replace_if(text, [](char c) { return !llvm::isAlnum(c) && c != '_'; }, ' ');
      for (const llvm::StringRef word : llvm::split(text, ' '))
        if (!word.empty() && isLeftToUsers(word))
          words.insert(word.str());
    }
    return words;
  }
};

TEST_P(HostileMacros, AreHiddenAndComeBackEvenWithTheDebugChecks) {
  const std::set<std::string> words = wordsOfTheLibrary();
  ASSERT_TRUE(words.contains("fetch_add"));
  // The debug checks include these on a CPU.
  std::string before = "#include <stdio.h>\n#include <stdlib.h>\n", after;
  for (const std::string &word : words) {
    before += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0} 7\n", word);
    after += llvm::formatv("#if {0} != 7\n#error lost {0}\n#endif\n#undef {0}\n"
                           "#pragma pop_macro(\"{0}\")\n",
                           word);
  }
  write("hostile.cu", before + "extern \"C\" {\n#include <scoped/atomic.h>\n}\n" + after +
                          "#include \"" + source("whole_api.cu") + "\"\n");
  const std::string stage = GetParam().compiler == Compiler::Nvcc ? "-c" : "-fsyntax-only";
  EXPECT_TRUE(succeeds(compile({"-std=c++20", "-DSCOPED_DEBUG", stage, "hostile.cu"})));
}

INSTANTIATE_TEST_SUITE_P(Library, HostileMacros,
                         testing::Values(Target{Compiler::Nvcc, 90},
                                         Target{Compiler::ClangCuda, 90}, Target{Compiler::Hip},
                                         Target{Compiler::Gcc}));

TEST_F(Library, SurvivesOldCodeUnderNvcc) {
  EXPECT_TRUE(succeeds(compile(nvccFor(90), {"-std=c++14", "-c", source("old_code.cu")})));
}

TEST_F(Library, CompilesEveryMigratedOverloadInBothPassesOfClang) {
  EXPECT_TRUE(succeeds(
      compile({Compiler::ClangCuda, 120}, {"-fsyntax-only", "-DSCOPED", "-Wno-unused-parameter",
                                           "-Wno-conversion", source("overloads.cu")})));
}

TEST_F(Library, CallsNoneOfAProjectsOwnFallbacks) {
  ASSERT_TRUE(
      succeeds(compile({Compiler::ClangCuda, 50}, {"--cuda-device-only", "-Wno-shadow", "-O2", "-S",
                                                   source("old_code.cu"), "-oout"})));
  EXPECT_THAT(read("out"), HasSubstr("cas.b64"));
  EXPECT_THAT(read("out"), Not(HasSubstr(".extern .func")));
}

} // namespace
} // namespace fencelint::test
