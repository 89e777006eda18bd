// A line of the fixtures that ends in `// stays` gets the exact rewrite and no more. One that ends
// in `// becomes: PATTERN` has to match that afterwards; `^$` matches a dropped statement. Lines
// for which several answers are right have no mark.

#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace fencelint::test {
namespace {

const std::string libraryFlag = "-I" FENCELINT_SOURCE_DIR "/lib/include";

struct MarkedLine {
  size_t number;
  std::string code;
  std::string mark;
};

std::vector<MarkedLine> markedLines(llvm::StringRef text) {
  std::vector<MarkedLine> marked;
  size_t number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    auto [code, comment] = line.split("// ");
    if (comment.starts_with("stays") || comment.starts_with("becomes: "))
      marked.push_back({number, code.trim().str(), comment.str()});
  }
  return marked;
}

class TighteningCases : public Workspace, public testing::WithParamInterface<const char *> {
protected:
  /// The text after `migrate`, which must find no fault in it.
  std::string migrate(const std::string &text, std::vector<std::string> arguments) const {
    write(file, text);
    arguments.insert(arguments.begin(), {"migrate", "-j1", file});
    llvm::append_values(arguments, "--", "-arch=sm_90", libraryFlag);
    ProcessResult result = fencelint(arguments);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return read(file);
  }

  const std::string file = std::string(GetParam()) + ".cu";
};

TEST_P(TighteningCases, MatchTheirMarksCompileAndSettle) {
  std::string original =
      llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/test/fixtures/tighten/" + file));
  std::vector<MarkedLine> marks = markedLines(original);
  std::vector<MarkedLine> exact = markedLines(migrate(original, {}));
  std::string tightened = migrate(original, {"--tighten"});
  std::vector<MarkedLine> found = markedLines(tightened);
  ASSERT_FALSE(marks.empty());
  ASSERT_EQ(exact.size(), marks.size());
  ASSERT_EQ(found.size(), marks.size()) << "a comment was lost:\n" << tightened;

  for (auto [marked, plain, tight] : llvm::zip(marks, exact, found)) {
    llvm::StringRef pattern = marked.mark;
    bool holds = pattern.consume_front("becomes: ") ? llvm::Regex(pattern).match(tight.code)
                                                    : tight.code == plain.code;
    EXPECT_TRUE(holds) << file << ':' << marked.number << ": '" << marked.code << "' "
                       << marked.mark << ", but is '" << tight.code << "'";
  }

  ProcessResult nvcc = run({FENCELINT_NVCC, "-arch=sm_90", "-cubin", libraryFlag, file});
  EXPECT_EQ(nvcc.status, 0) << nvcc.err;
  EXPECT_EQ(migrate(tightened, {"--tighten"}), tightened);
}

INSTANTIATE_TEST_SUITE_P(, TighteningCases,
                         testing::Values("locks", "signals", "store_then_load", "subtle",
                                         "out_of_sight", "libcudacxx"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace fencelint::test
