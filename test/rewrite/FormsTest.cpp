#include "test/rewrite/Migration.h"

#include "checks/cuda/Operations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class Forms : public Migration, public testing::WithParamInterface<std::string> {};

TEST_P(Forms, MigrateToIdenticalMachineCode) {
  std::string before =
      llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/test/fixtures/forms/" + GetParam() + ".cu"));
  write("a.cu", before);
  ProcessResult result = fencelint({"migrate", "-j1", "--verify"});
  EXPECT_THAT(result.out, HasSubstr("machine code identical")) << result.err;
  EXPECT_EQ(result.status, llvm::StringRef(before).contains("// stays") ? 1 : 0);

  std::string after = read("a.cu");
  llvm::Regex legacyName("(atomic[A-Z#]|__threadfence)");
  for (llvm::StringRef line : llvm::split(before, '\n'))
    if (line.ends_with("// stays"))
      EXPECT_THAT(after, HasSubstr(line.str()));
  for (llvm::StringRef line : llvm::split(after, '\n'))
    EXPECT_TRUE(line.ends_with("// stays") || !legacyName.match(line)) << line.str();

  EXPECT_EQ(fencelint({"migrate", "-j1"}).status, result.status);
  EXPECT_EQ(read("a.cu"), after);
}

INSTANTIATE_TEST_SUITE_P(Fixture, Forms,
                         testing::Values("branches", "macros", "narrow_floats", "operands",
                                         "own_overloads", "scopes", "templates"),
                         [](const auto &form) { return form.param; });

// The machine code is the judge of each row's operation, order and scope.
TEST_F(Migration, EveryRowOfTheTableKeepsItsMachineCode) {
  std::string source;
  for (const cuda::Operation &operation : cuda::legacyOperations()) {
    std::string name = operation.name.str();
    std::string call = name + (operation.arguments == 3 ? "(u, u[1], 2)" : "(u, u[1])");
    source += "__global__ void use_" + name + "(unsigned *u) { u[2] = " +
              (operation.isFence() ? "1; " + name + "(); u[3] = 1" : call) + "; }\n";
  }
  write("a.cu", source);
  std::string rows = std::to_string(cuda::legacyOperations().size());
  EXPECT_THAT(expectMigration({"--verify"}),
              testing::AllOf(HasSubstr("rewrote " + rows + " calls"),
                             HasSubstr("machine code identical: " + rows + " kernels")));
}

} // namespace
} // namespace fencelint::test
