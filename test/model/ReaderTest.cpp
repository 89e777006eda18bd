#include "test/model/LitmusText.h"

#include <gmock/gmock.h>

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr llvm::StringRef sample = R"(PTX exists-forall
"A comment | with ; marks,
 on two lines"
{ x=4; P1: r1=-2 }
 P0@cta 0,gpu 0      | P1@cta 1,gpu 0       ;
 st.relaxed.gpu x, 1 | L:                   ;
                     | ld.relaxed.gpu r0, x ;
                     | beq r0, 4, L         ;
forall (P1:r0 == 1 /\ 1:r1 = -2)
)";

std::string replaced(llvm::StringRef from, const std::string &to) {
  return sample.str().replace(sample.find(from), from.size(), to);
}

std::string answerTo(llvm::StringRef text) {
  llvm::Expected<ptx::LitmusTest> test = ptx::readLitmus(text);
  llvm::Expected<ptx::Verdict> verdict = test ? ptx::judge(*test) : test.takeError();
  if (!verdict)
    return llvm::toString(verdict.takeError());
  return verdict->holds ? "holds" : "fails";
}

std::string repeated(const std::string &text, unsigned times) {
  std::string all;
  while (times--)
    all += text;
  return all;
}

TEST(LitmusReader, ReadsQuantifiersAndConditions) {
  const std::string start = sample.rsplit("forall").first.str();
  EXPECT_EQ(answerTo(sample), "holds");
  EXPECT_EQ(answerTo(start + "forall x == 4"), "fails");
  EXPECT_EQ(answerTo(start + "~exists x == 4"), "holds");
  EXPECT_EQ(answerTo(start + "exists ~(x != P1:r0)"), "holds");
  EXPECT_EQ(answerTo(start + R"(exists x == 1 \/ x == 2 /\ x == 3)"), "holds");
  EXPECT_EQ(answerTo(start + R"(exists (x == 1 \/ x == 2) /\ x == 3)"), "fails");
}

TEST(LitmusReader, TakesEachBlockForAClusterUnlessToldOtherwise) {
  auto losesAnUpdate = [](const std::string &cluster) {
    return answerTo("PTX t\n{}\nP0@cta 0" + cluster + ",gpu 0 | P1@cta 1" + cluster +
                    ",gpu 0;\nred.cluster.add x, 1 | red.cluster.add x, 1;\nexists (x == 1)");
  };
  EXPECT_EQ(losesAnUpdate(""), "holds");
  EXPECT_EQ(losesAnUpdate(",cluster 3"), "fails");
}

TEST(LitmusReader, NamesTheLineOfAMistake) {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"PTX", "X86", "line 1: expected 'PTX' and the test's name, not 'X86'"},
      {"lines\"", "lines", "line 2: this comment has no closing"},
      {"x=4", "x=4; x=5", "line 4: 'x' has a first value already"},
      {"x=4", "x=99999999999999999999", "line 4: expected a decimal number of at most 64 bits"},
      {"P1: r1", "P7: r1", "line 4: the test has no thread 'P7'"},
      {"P1@", "P2@", "line 5: expected 'P1', not 'P2'"},
      {"cta 1", "cta -1", "line 5: 'cta' takes one number, from 0"},
      {"cta 1,gpu 0", "cta 1", "line 5: a thread needs a place"},
      {"cta 1", "cta 1,cluster 0", "line 5: give every thread a cluster, or none"},
      {"st.relaxed", "sust.relaxed", "line 6: 'sust.relaxed.gpu' is not an instruction"},
      {"st.relaxed", "st.acquire", "line 6: 'st.acquire.gpu' cannot have that order"},
      {"st.relaxed.gpu", "st.relaxed", "line 6: 'st.relaxed' needs a scope"},
      {"st.relaxed.gpu", "st.relaxed.warp", "line 6: 'st.relaxed.warp' cannot have '.warp'"},
      {"st.relaxed.gpu", "st.weak.gpu", "line 6: 'st.weak.gpu' is weak, and so has no scope"},
      {"st.relaxed.gpu", "red.exch", "line 6: 'red.exch' needs .add or .sub"},
      {"st.relaxed.gpu x, 1", "bar.cta.sync 0, 1", "line 6: named barriers"},
      {"x, 1", "r0, 1", "line 6: expected a location such as x, not 'r0'"},
      {"x, 1", "x, y", "line 6: expected a register such as r0, not 'y'"},
      {"x, 1", "x, \xC3\xA9", "line 6: expected a register or a number, not the byte 0xC3"},
      {"| L:", "", "line 6: expected '|', not ';'"},
      {"L:", "L: L:", "line 6: the thread has a label 'L' already"},
      {"4, L", "4, M", "line 8: P1 has no label 'M'"},
      {"P1:r0 ==", "P1:r5 ==", "line 9: P1 has no register 'r5'"},
      {"P1:r0 ==", "z ==", "line 9: the test has no location 'z'"},
      {"-2)", "-2", "line 9: expected ')', not the end of the file"},
      {"-2)", "-2) more", "line 9: expected the end of the file, not 'more'"}};
  for (const auto &[from, to, message] : mistakes)
    EXPECT_THAT(answerTo(replaced(from, to)), StartsWith(message));
}

TEST(LitmusReader, RefusesEveryTruncation) {
  for (size_t size = 0; size < sample.rtrim().size(); ++size)
    EXPECT_THAT(answerTo(sample.take_front(size).str()), StartsWith("line ")) << size;
}

TEST(LitmusReader, RefusesWhatIsTooLarge) {
  auto answerFor = [](const Threads &threads) {
    return answerTo(litmusText(threads, ptx::Scope::Device, "x == -1"));
  };
  EXPECT_THAT(answerTo(repeated("PTX\n", 20'000)), HasSubstr("more than 64 KiB"));
  EXPECT_THAT(answerTo(replaced("(P1", repeated("(", 50'000))), HasSubstr("more than 200 parts"));
  EXPECT_THAT(answerFor(Threads(17, "st.weak x, 1")), HasSubstr("more than 16 threads"));
  EXPECT_THAT(answerFor({repeated("ld r0, 1;", 129)}), HasSubstr("more than 128 instructions"));
  EXPECT_THAT(answerFor(Threads(5, repeated("st.weak x, 1;", 13))),
              HasSubstr("more than 64 reads"));
  EXPECT_THAT(answerFor({repeated("atom.cas r0, x, 0, 1;", 30)}), HasSubstr("too many paths"));
}

} // namespace
} // namespace fencelint::test
