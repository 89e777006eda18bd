// Finds most witnesses without a solver.

#include "checks/analysis/Solver.h"

#include "checks/ir/Dependence.h"
#include "checks/ir/Evaluator.h"

#include <random>

namespace fencelint::analysis {
namespace {

constexpr int64_t largestGuess = 1 << 15;
constexpr unsigned guessesInARow = 200;

class Guesser {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run is to give the same output.
  Guesser(const Formula &formula, const Terms &terms, unsigned guesses)
      : formula(formula), terms(terms), guesses(guesses),
        evaluator(terms, {formula.holds, formula.difference, formula.firstByte}) {
    for (TermId part : evaluator.parts())
      if (std::optional<int64_t> constant = terms.constantOf(part);
          constant > 0 && constant < largestGuess)
        llvm::append_values(edges, *constant - 1, *constant, *constant + 1);
    walk(terms, formula.holds, [&](TermId part, TermStack &) {
      if (terms[part].op != Op::And)
        conjuncts.push_back(evaluator.indexOf(part));
      return terms[part].op == Op::And;
    });
    for (TermId leaf : evaluator.leaves())
      values.resize(std::max<size_t>(values.size(), terms[leaf].value + 1));
  }

  std::optional<Conflict> run() {
    // A climb that has not arrived soon has mostly wandered off.
    for (unsigned made = 0; made < guesses; made += 2 * guessesInARow)
      if (climb() || scatter())
        return found();
    return std::nullopt;
  }

private:
  /// Starts from the first threads of a small launch, and keeps each change that breaks no more
  /// conditions than it mends. That finds the witnesses in which most indices are zero.
  bool climb() {
    llvm::ArrayRef<TermId> leaves = evaluator.leaves();
    for (TermId leaf : leaves)
      values[terms[leaf].value] =
          isSize(terms[leaf]) ? std::min<int64_t>(63, endOf(terms[leaf]) - 1) : 0;
    size_t fewest = countBroken();
    std::vector<int64_t> before;
    for (unsigned attempt = 0; attempt < guessesInARow && fewest > 0 && !leaves.empty();
         ++attempt) {
      before = values;
      for (unsigned changes = 1 + random() % 2; changes > 0; --changes) {
        Term variable = terms[leaves[random() % leaves.size()]];
        values[variable.value] = pick(variable);
      }
      size_t broken = countBroken();
      if (broken > fewest)
        std::swap(values, before);
      fewest = std::min(fewest, broken);
    }
    return fewest == 0;
  }

  bool scatter() {
    for (unsigned attempt = 0; attempt < guessesInARow; ++attempt) {
      for (TermId leaf : evaluator.leaves())
        values[terms[leaf].value] = pick(terms[leaf]);
      if (holds() || (adjustOne() && holds()))
        return true;
    }
    return false;
  }

  static bool isSize(const Term &variable) {
    return variable.value >= Formula::positions &&
           variable.value < Formula::positions + Formula::sizes;
  }

  size_t countBroken() {
    if (!evaluator.run([&](const Term &leaf) { return values[leaf.value]; }))
      return conjuncts.size();
    return llvm::count_if(conjuncts,
                          [&](unsigned conjunct) { return evaluator.results()[conjunct] == 0; });
  }

  int64_t endOf(const Term &variable) const {
    return variable.a ? std::min(terms[variable.a].value, largestGuess) : largestGuess;
  }

  int64_t pick(const Term &variable) {
    // A count that indices are compared with has to exceed them, however they are computed.
    if (variable.value >= Formula::positions + Formula::sizes && random() % 8 == 0)
      return endOf(variable) - 1;
    int64_t edge = edges[random() % edges.size()];
    int64_t least = static_cast<int64_t>(random() % 4) / (1 + static_cast<int64_t>(random() % 2));
    return std::min(random() % 3 == 0 || (isSize(variable) && random() % 2 == 0) ? edge : least,
                    endOf(variable) - 1);
  }

  bool holds() { return countBroken() == 0; }

  /// Offsets are mostly linear in each variable, so one step of Newton's method makes them meet.
  bool adjustOne() {
    if (evaluator.leaves().empty())
      return false;
    Term variable = terms[evaluator.leaves()[random() % evaluator.leaves().size()]];
    int64_t &value = values[variable.value];
    int64_t before = evaluator[formula.difference];
    ++value;
    holds();
    int64_t after = evaluator[formula.difference];
    if (before == after || !llvm::isInt<48>(before) || !llvm::isInt<48>(after))
      return false;
    value -= 1 + before / (after - before);
    return value >= 0 && value < endOf(variable);
  }

  Conflict found() const {
    Conflict conflict{.answer = Conflict::Answer::Yes,
                      .rule = "found by trial",
                      .firstByte = evaluator[formula.firstByte]};
    for (TermId leaf : evaluator.leaves())
      Formula::record(terms[leaf].value, values[terms[leaf].value], conflict.witness);
    return conflict;
  }

  const Formula &formula;
  const Terms &terms;
  unsigned guesses;
  Evaluator evaluator;
  std::vector<unsigned> conjuncts; ///< By their places among the evaluator's parts.
  std::vector<int64_t> edges{4, 7, 31, 32, 63, 255, 1023};
  std::vector<int64_t> values; ///< By variable.
  std::minstd_rand random;
};

} // namespace

std::optional<Conflict> guess(const Formula &formula, const Terms &terms, unsigned guesses) {
  return Guesser(formula, terms, guesses).run();
}

} // namespace fencelint::analysis
