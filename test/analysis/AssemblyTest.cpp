#include "checks/ptx/Assembly.h"

#include <gmock/gmock.h>

namespace fencelint::test {
namespace {

using Kind = ptx::AsmOperand::Kind;

std::vector<std::string> namesIn(llvm::StringRef text) {
  std::vector<std::string> names;
  for (const ptx::Statement &statement : ptx::readAssembly(text))
    names.push_back(statement.name);
  return names;
}

TEST(Assembly, CommentsHideOnlyThemselves) {
  EXPECT_THAT(namesIn("// fence.sc.sys;\n\tfence.gpu; /* bar.sync 0; */ membar.cta;"),
              testing::ElementsAre("fence.gpu", "membar.cta"));
}

TEST(Assembly, ALoopHasRegistersALabelAndAPredicate) {
  std::vector<ptx::Statement> code =
      ptx::readAssembly("{ .reg .pred p, q;\nAGAIN: @!p bra AGAIN; }");
  ASSERT_EQ(code.size(), 3U);
  EXPECT_EQ(code[0].kind, ptx::Statement::Kind::Registers);
  EXPECT_EQ(code[0].operands.size(), 2U);
  EXPECT_EQ(code[1].kind, ptx::Statement::Kind::Label);
  EXPECT_EQ(code[2].predicate.value_or(ptx::AsmOperand()).kind, Kind::Not);
  EXPECT_EQ(code[2].operands.at(0).name, code[1].name);
}

TEST(Assembly, AVectorAndAnOffsetAreOperands) {
  std::vector<ptx::AsmOperand> operands =
      ptx::readAssembly("ld.shared::cta.v2.b32 {%0, %1}, [%2+0x10];").at(0).operands;
  ASSERT_EQ(operands.size(), 2U);
  EXPECT_EQ(operands[0].kind, Kind::List);
  EXPECT_EQ(operands[0].parts.at(1).name, "%1");
  EXPECT_EQ(operands[1].kind, Kind::Address);
  EXPECT_EQ(operands[1].parts.at(0).parts.at(1).literal, 16);
}

TEST(Assembly, TextThatIsCutShortKeepsWhatCameBefore) {
  llvm::StringRef text = "membar.gl; { @p ld.v2.b32 {%0, %1}, [%2+(4*2)]; /* end */ }";
  for (size_t length = text.find(';'); length <= text.size(); ++length)
    EXPECT_EQ(namesIn(text.take_front(length)).at(0), "membar.gl") << length;
}

} // namespace
} // namespace fencelint::test
