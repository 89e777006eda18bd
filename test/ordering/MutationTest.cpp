#include "test/ordering/Mutants.h"
#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <iostream>
#include <random>

namespace fencelint::test {
namespace {

constexpr unsigned seed = 1;

/// What mutants.tsv calls a mutant. It lists all mutants of the cases that break no hand-off or
/// scope.
Texts readLabels() {
  Texts labels;
  std::string table = llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/test/ordering/mutants.tsv"));
  for (llvm::StringRef row : llvm::split(table, '\n')) {
    llvm::SmallVector<llvm::StringRef> cells;
    row.split(cells, '\t');
    if (cells.size() == 4 && !row.starts_with("#"))
      for (llvm::StringRef change : llvm::split(cells[1], ','))
        labels[(cells[0] + ":" + change).str()] = cells[2];
  }
  return labels;
}

struct Score {
  size_t caught = 0;
  size_t all = 0;
};

class Mutation : public Ordering {
protected:
  /// Writes a seeded sample of the mutants of a folder's correct programs. Returns their names by
  /// file.
  Texts writeMutants(const std::string &folder, size_t most) const {
    std::vector<Mutant> mutants;
    writeAll(readFixtures(folder, ".cuh"));
    for (const auto &[file, text] : readFixtures(folder, ".good.cu"))
      llvm::append_range(mutants, mutate(file, text));
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must draw the same sample.
    llvm::shuffle(mutants.begin(), mutants.end(), std::mt19937(seed));
    mutants.resize(std::min(mutants.size(), most));
    Texts names;
    for (auto [index, mutant] : llvm::enumerate(mutants)) {
      std::string file = llvm::formatv("mutant{0}.cu", index);
      write(file, mutant.text);
      names[file] = mutant.name;
    }
    return names;
  }

  /// Checks all mutants in one run, and prints and returns how many of each label get a warning.
  std::map<std::string, Score> score(const Texts &names, const std::string &usualLabel) const {
    std::map<std::string, bool> isFlagged;
    for (const std::string &name : llvm::make_second_range(names))
      isFlagged[name] = false;
    for (const Warning &warning : warnings())
      isFlagged[names.at(warning.file)] = true;

    Texts labels = readLabels();
    std::map<std::string, Score> scores;
    for (const auto &[name, flagged] : isFlagged) {
      std::string label = labels.contains(name) ? labels[name] : usualLabel;
      ++scores[label].all;
      scores[label].caught += flagged;
      if (flagged == (label == "harmless"))
        std::cout << (flagged ? "false alarm: " : "survived: ") << name << " (" << label << ")\n";
    }
    for (const auto &[label, score] : scores)
      std::cout << label << ": " << score.caught << " of " << score.all << " get a warning\n";
    return scores;
  }
};

TEST_F(Mutation, CatchesNearlyAllHarmfulMutantsOfTheCases) {
  std::map<std::string, Score> scores = score(writeMutants("ordering", 250), "harmful");
  EXPECT_GE(scores["harmful"].all, 150U);
  EXPECT_GE(scores["harmful"].caught * 100, scores["harmful"].all * 95);
  EXPECT_EQ(scores["harmless"].caught, 0U);
}

// Harmless mutants count as missed here, so the share is lower than that of the harmful ones.
TEST_F(Mutation, CatchesMostMutantsOfTheVariations) {
  Score all = score(writeMutants("variations", 80), "unlabelled")["unlabelled"];
  EXPECT_EQ(all.all, 80U);
  EXPECT_GE(all.caught * 100, all.all * 60);
}

} // namespace
} // namespace fencelint::test
