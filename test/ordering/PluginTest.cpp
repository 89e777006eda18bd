#include "test/ordering/Warnings.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

const std::string allChecks = "--checks=-*,fencelint-*";

class OrderingPlugin : public Ordering {
protected:
  /// Writes some of the bad cases, and returns their paths.
  Words writeCases(const Words &names, const std::string &folder = ".") const {
    Texts cases = readFixtures("ordering", ".bad.cu");
    Words files;
    for (const std::string &name : names) {
      files.push_back(folder + "/" + name + ".bad.cu");
      write(files.back(), cases.at(name + ".bad.cu"));
    }
    return files;
  }

  std::string tidyAll(Words arguments, const Words &files) const {
    llvm::append_range(arguments, files);
    ProcessResult result = tidy(arguments);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return result.out;
  }
};

TEST_F(OrderingPlugin, ReportsWhatTheCommandDoes) {
  Words files = writeCases({"chunk_offsets", "lower_solve", "scatter_product"});
  std::string checks = allChecks + ",-fencelint-legacy-*";
  std::vector<Warning> expected = warnings();
  EXPECT_GE(expected.size(), files.size());
  EXPECT_THAT(parseWarnings(tidyAll({checks}, files)), testing::ContainerEq(expected));

  Words formal = writeCases({"peel_graph"});
  EXPECT_THAT(parseWarnings(tidyAll({checks}, formal)), testing::IsEmpty());
  EXPECT_EQ(
      parseWarnings(tidyAll(
          {checks, "--config={CheckOptions: {fencelint-plain-access.Strict: true}}"}, formal)),
      warnings({"--strict", formal[0]}));
}

TEST_F(OrderingPlugin, FixAloneStaysExact) {
  Words names = {"chunk_offsets"};
  Words ours = writeCases(names, "plugin");
  Words theirs = writeCases(names, "command");
  tidyAll({allChecks, "--fix"}, ours);
  fencelint({"migrate", "-j1", "command"});
  for (auto [a, b] : llvm::zip(ours, theirs))
    EXPECT_EQ(read(a), read(b));
}

TEST_F(OrderingPlugin, FixNotesRepairsAsTheCommandDoes) {
  Words names = {"intern_pairs", "lower_solve", "two_gpu_sum"};
  Words ours = writeCases(names, "plugin");
  Words theirs = writeCases(names, "command");
  tidyAll({allChecks, "--fix-notes"}, ours);
  fencelint({"migrate", "-j1", "--repair", "command"});
  for (auto [a, b] : llvm::zip(ours, theirs))
    EXPECT_EQ(read(a), read(b));
  EXPECT_THAT(read(ours[0]), HasSubstr("scoped::acq_rel"));
  expectToCompile(ours);
}

} // namespace
} // namespace fencelint::test
