#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

#include <iostream>
#include <set>

namespace fencelint::test {
namespace {

/// A row of expected.tsv.
struct Fault {
  std::string file;
  std::string kind;
  std::string lines;

  bool isStrictOnly() const { return kind == "strict-only"; }
  bool explains(const Warning &warning) const {
    return warning.file == file && (isStrictOnly() || warning.check == kind) &&
           llvm::is_contained(llvm::split(lines, ','), std::to_string(warning.line));
  }
};

std::vector<Fault> expectedFaults() {
  std::vector<Fault> faults;
  std::string table = readFixtures("ordering", ".tsv").at("expected.tsv");
  for (llvm::StringRef row : llvm::drop_begin(llvm::split(table, '\n'))) {
    llvm::SmallVector<llvm::StringRef> cells;
    row.split(cells, '\t');
    if (cells.size() == 4 && cells[1] != "none")
      faults.push_back({cells[0].str(), cells[1].str(), cells[2].str()});
  }
  return faults;
}

class Cases : public Ordering {
protected:
  void expectTheTable(bool strict) const {
    writeAll(readFixtures("ordering", ".cu"));
    std::vector<Warning> found = strict ? warnings({"--strict"}) : warnings();
    std::set<std::string> faulty;
    for (const Fault &fault : expectedFaults()) {
      if (fault.isStrictOnly() && !strict)
        continue;
      faulty.insert(fault.file);
      EXPECT_TRUE(llvm::any_of(found, [&](const Warning &one) { return fault.explains(one); }))
          << fault.file << ": " << fault.kind << " at " << fault.lines;
    }
    EXPECT_EQ(faulty.size(), strict ? 19U : 17U);
    for (const Warning &warning : found)
      EXPECT_TRUE(faulty.contains(warning.file)) << warning;
  }
};

TEST_F(Cases, EveryFaultIsFoundAndNothingElse) { expectTheTable(/*strict=*/false); }

TEST_F(Cases, StrictAddsTheFormalRaces) { expectTheTable(/*strict=*/true); }

TEST_F(Cases, TheExactMigrationKeepsEveryFinding) {
  writeAll(readFixtures("ordering", ".cu"));
  // `migrate` prints the faults that it found before, at their lines after.
  ProcessResult migration = fencelint({"migrate", "-j1", "--strict"});
  std::vector<Warning> before = parseWarnings(migration.out);
  std::erase_if(before, [](const Warning &one) { return one.check.starts_with("legacy-"); });
  EXPECT_THAT(read("heat_rod.bad.cu"), testing::HasSubstr("scoped::atomic_ref"));
  EXPECT_GE(before.size(), expectedFaults().size());
  EXPECT_THAT(warnings({"--strict"}), testing::ContainerEq(before));
}

TEST_F(Cases, BadFilesRepairToCleanCodeThatCompiles) {
  writeAll(readFixtures("ordering", ".bad.cu"));
  std::set<std::string> clean;
  for (const Fault &fault : expectedFaults())
    if (!fault.isStrictOnly())
      clean.insert(fault.file);
  fencelint({"migrate", "-j1", "--repair"});
  expectToCompile({clean.begin(), clean.end()});
  for (const Warning &warning : warnings())
    clean.erase(warning.file);
  std::cout << clean.size() << " files are clean after their repair\n";
  EXPECT_GE(clean.size(), 15U);
  EXPECT_THAT(fencelint({"migrate", "-j1", "--repair", "--diff"}).err,
              testing::HasSubstr("would rewrite 0 calls in 0 files"));
}

TEST_F(Cases, RepairAddsNothingToTheRewriteOfGoodFiles) {
  writeAll(readFixtures("ordering", ".good.cu"));
  std::string exact = fencelint({"migrate", "-j1", "--diff"}).out;
  EXPECT_THAT(exact, testing::HasSubstr("scoped::atomic_ref"));
  EXPECT_EQ(fencelint({"migrate", "-j1", "--diff", "--repair", "--strict"}).out, exact);
}

TEST_F(Cases, VariationsHaveJustTheirMarkedFaults) {
  Texts texts = readFixtures("variations");
  ASSERT_FALSE(texts.empty());
  expectMarkedFaults(texts);
}

TEST_F(Cases, EveryRepairOfAVariationMendsItsFault) {
  writeAll(readFixtures("variations", ".bad.cu"));
  ProcessResult migration = fencelint({"migrate", "-j1", "--repair", orderingOnly});
  EXPECT_THAT(migration.out, testing::HasSubstr("\nrepaired "));
  std::vector<Warning> left = parseWarnings(migration.out);
  for (const Warning &warning : warnings())
    EXPECT_THAT(left, testing::Contains(testing::Field(&Warning::file, warning.file))) << warning;
}

} // namespace
} // namespace fencelint::test
