#include "test/ordering/Mutants.h"
#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <iostream>
#include <random>
#include <set>

namespace fencelint::test {
namespace {

constexpr unsigned seed = 1;
constexpr size_t mostMutants = 250;

/// What mutants.tsv calls a mutant. One that it does not list breaks a hand-off or a scope.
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
  /// Writes a seeded sample of the mutants of the correct programs. Returns their names by file.
  Texts writeMutants() const {
    std::vector<Mutant> mutants;
    for (const char *folder : {"ordering", "variations"}) {
      writeAll(readFixtures(folder, ".cuh"));
      for (const auto &[file, text] : readFixtures(folder, ".good.cu"))
        llvm::append_range(mutants, mutate(file, text));
    }
    llvm::shuffle(mutants.begin(), mutants.end(), std::mt19937(seed));
    mutants.resize(std::min(mutants.size(), mostMutants));
    Texts names;
    for (auto [index, mutant] : llvm::enumerate(mutants)) {
      std::string file = llvm::formatv("mutant{0}.cu", index);
      write(file, mutant.text);
      names[file] = mutant.name;
    }
    return names;
  }
};

TEST_F(Mutation, CatchesMostHarmfulMutants) {
  Texts names = writeMutants();
  std::set<std::string> flagged;
  for (const Warning &warning : warnings())
    flagged.insert(names[warning.file]);

  Texts labels = readLabels();
  std::map<std::string, Score> scores;
  auto sorted = llvm::make_second_range(names);
  for (const std::string &name : std::set(sorted.begin(), sorted.end())) {
    std::string label = labels.contains(name) ? labels[name] : "harmful";
    ++scores[label].all;
    scores[label].caught += flagged.contains(name);
    if (flagged.contains(name) == (label == "harmless"))
      std::cout << (label == "harmless" ? "false alarm: " : "survived: ") << name << " (" << label
                << ")\n";
  }
  for (const auto &[label, score] : scores)
    std::cout << label << ": " << score.caught << " of " << score.all << " get a warning\n";
  EXPECT_GE(scores["harmful"].all, 100U);
  EXPECT_GE(scores["harmful"].caught * 100, scores["harmful"].all * 90);
}

} // namespace
} // namespace fencelint::test
