// Spells a protocol's accesses and fences in the many ways that real code does, and sometimes
// wrongly.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <random>
#include <set>
#include <string>

namespace fencelint::test {

/// Gives the same for a seed with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : engine(seed) {}

  unsigned below(size_t bound) { return engine() % bound; }
  bool percent(unsigned chance) { return below(100) < chance; }
  std::string oneOf(llvm::ArrayRef<std::string> texts) { return texts[below(texts.size())]; }

private:
  std::mt19937 engine;
};

/// A word is written as an element of one of the arrays that `newWord` and `newData` name.
class Dress {
public:
  enum class Reach { Block, Device, System };

  /// `slips` is the chance, in percent, that an operation is written weaker than it should be.
  Dress(Dice &dice, Reach reach, unsigned slips) : dice(dice), reach(reach), slips(slips) {}

  std::string newWord();
  std::string newData();

  // Expressions.
  std::string load(const std::string &word);
  /// A load that a compare-and-swap then checks. It is never ordinary, since no repair mends that.
  std::string guess(const std::string &word);
  std::string add(const std::string &word, int amount);
  std::string exchange(const std::string &word, const std::string &value);
  std::string swap(const std::string &word, const std::string &expected, const std::string &value);
  std::string read(const std::string &data);

  // Statements.
  std::string store(const std::string &word, const std::string &value);
  std::string write(const std::string &data, const std::string &value);
  std::string waitWhile(const std::string &condition);
  std::string fence();
  std::string barrier();

  /// For code that the command does not see, and so cannot repair.
  void stopSlipping() { slips = 0; }

  bool isOnHost = false;
  std::vector<std::string> arrays;
  std::set<std::string> helpers; ///< The definitions that the spellings so far need.

private:
  enum class Style { Legacy, Volatile, Wrapped, Relaxed, Ordered, Default };

  Style styleOf(const std::string &word);
  std::string call(const std::string &word, const std::string &legacy, const std::string &member,
                   const std::string &arguments, const std::string &order);
  std::string reference(const std::string &word, Style style) const;
  std::string suffix();

  Dice &dice;
  Reach reach;
  unsigned slips;
  std::map<std::string, Style> styles; ///< By array.
  std::set<std::string> volatileData;
};

} // namespace fencelint::test
