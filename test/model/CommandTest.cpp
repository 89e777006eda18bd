#include "test/model/LitmusText.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

/// The text of the manual's first block of this language.
std::string exampleIn(llvm::StringRef language) {
  const std::string manual = llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/docs/model.md"));
  return llvm::StringRef(manual)
      .split("```" + language.str() + "\n")
      .second.split("```")
      .first.str();
}

class LitmusCommand : public Workspace {
protected:
  ProcessResult decide(llvm::StringRef text) const {
    write("a tést.litmus", text);
    return fencelint({"litmus", "a tést.litmus"});
  }
};

TEST_F(LitmusCommand, PrintsTheWitnessThatTheManualShows) {
  const std::string example = exampleIn("litmus");
  const std::string fromWindows = "\xEF\xBB\xBF" + llvm::join(llvm::split(example, '\n'), "\r\n");
  const std::string fromOldMac = llvm::join(llvm::split(example, '\n'), "\r");
  for (const std::string &text : {example, fromWindows, fromOldMac}) {
    const ProcessResult result = decide(text);
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_EQ(result.out, exampleIn("output"));
  }
}

TEST_F(LitmusCommand, SaysWhenThereIsNoWitness) {
  std::string text = exampleIn("litmus");
  text.replace(text.find("ld.relaxed"), 10, "ld.acquire");
  const ProcessResult result = decide(text);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "No execution satisfies the condition.\nhand-off: ~exists holds\n");
}

TEST_F(LitmusCommand, SaysWhenNothingFinishes) {
  for (const Threads &threads : {Threads{"L: goto L"}, Threads{"bar.cta.sync 0; bar.cta.sync 1",
                                                               "bar.cta.sync 1; bar.cta.sync 0"}}) {
    const ProcessResult result = decide(litmusText(threads, ptx::Scope::Block, "0 == 0"));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, testing::StartsWith("No execution finishes"));
  }
}

TEST_F(LitmusCommand, RefusesBadInputInOneLine) {
  const ProcessResult result = decide("PTX t\n{ x }");
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err, "fencelint: error: a tést.litmus: line 2: expected '=', not '}'\n");
  EXPECT_THAT(fencelint({"litmus"}).err, HasSubstr("litmus takes one file"));
  EXPECT_EQ(fencelint({"litmus", "missing.litmus"}).status, 2);
}

} // namespace
} // namespace fencelint::test
