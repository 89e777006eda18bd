#include "test/ordering/Warnings.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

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
    std::vector<Fault> faults = expectedFaults();
    std::erase_if(faults, [&](const Fault &fault) { return fault.isStrictOnly() && !strict; });
    ASSERT_FALSE(faults.empty());
    for (const Fault &fault : faults) {
      auto match = llvm::find_if(found, [&](const Warning &one) { return fault.explains(one); });
      if (match == found.end())
        ADD_FAILURE() << "missed " << fault.file << ": " << fault.kind << " at " << fault.lines;
      else
        found.erase(match);
    }
    EXPECT_THAT(found, testing::IsEmpty());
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
  std::set<std::string> faulty;
  for (const Fault &fault : expectedFaults())
    faulty.insert(fault.file);
  fencelint({"migrate", "-j1", "--repair"});
  expectToCompile({faulty.begin(), faulty.end()});
  // The first probes for its slot, which is not proved to be one thread's. The second has its
  // atomic in a helper that another caller rightly uses at block scope. The third's buffers come
  // from tables, and may be one.
  std::set<std::string> left;
  for (const Warning &warning : warnings())
    left.insert(warning.file);
  EXPECT_THAT(left, testing::ElementsAre("address_profile.bad.cu", "speed_spectrum.bad.cu",
                                         "two_gpu_sum.bad.cu"));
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

TEST_F(Cases, SpellingsHaveJustTheirMarkedFaults) {
  Texts texts = readFixtures("spellings");
  ASSERT_FALSE(texts.empty());
  expectMarkedFaults(texts, {"--", "-arch=sm_90"});
}

TEST_F(Cases, EveryRepairOfAVariationMendsItsFault) {
  writeAll(readFixtures("variations", ".bad.cu"));
  size_t faults = warnings().size();
  ProcessResult migration = fencelint({"migrate", "-j1", "--repair", orderingOnly});
  // It prints the faults that it has no repair for, at their lines after the others' repairs.
  std::vector<Warning> left = parseWarnings(migration.out);
  EXPECT_THAT(migration.out,
              testing::HasSubstr("\nrepaired " + std::to_string(faults - left.size()) + " "));
  EXPECT_GE(faults - left.size(), 72U);
  auto placesOf = [](const std::vector<Warning> &all) {
    return llvm::map_to_vector(
        all, [](const Warning &one) { return std::tuple(one.file, one.line, one.check); });
  };
  EXPECT_EQ(placesOf(warnings()), placesOf(left));
}

} // namespace
} // namespace fencelint::test
