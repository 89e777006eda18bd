// The ways in which real kernels synchronise, each for two or three parties.

#pragma once

#include "test/random/Dress.h"

#include <functional>

namespace fencelint::test {

/// Statements may use the party's number `me`, a zero that the tool cannot know named `key`, a
/// variable `own`, and `seen`, which collects what the party reads.
struct Statement {
  enum class Kind { Data, Fence, Signal };

  Kind kind;
  std::string text;
};

using Statements = std::vector<Statement>;

struct Protocol {
  std::string name;
  unsigned parties = 2;
  bool isSymmetric = false; ///< Then party 0's statements will do for all.
  bool canRepeat = false;
  std::function<Statements(unsigned party)> statementsOf;
};

/// One that has a place for `parties`, if that is not 0.
Protocol drawProtocol(Dice &dice, Dress &dress, unsigned parties);

/// A statement that adds a value to `seen`.
std::string see(const std::string &value);

} // namespace fencelint::test
