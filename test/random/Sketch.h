#pragma once

#include <random>
#include <vector>

namespace fencelint::test {

/// The same numbers on every platform, which the standard's distributions do not promise.
class Dice {
public:
  explicit Dice(unsigned seed) : engine(seed) {}
  unsigned below(size_t limit) { return engine() % limit; }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class Range> auto pick(const Range &range) { return range[below(std::size(range))]; }

private:
  std::mt19937 engine;
};

/// What a thread does, with the spelling left open. The letters are those of the table of shapes.
struct Action {
  enum Kind : char {
    Write = 'W',
    Read = 'R',
    Count = 'C', ///< Adds one atomically.
    PlainWrite = 'w',
    PlainRead = 'r',
    PlainCount = 'c',
    Await = 'A',  ///< Goes on only if the word holds the value.
    Ticket = 'T', ///< Adds one, and goes on only if the word held the value.
    Lock = 'L',
    Fence = 'F',
    Barrier = 'B',
  };

  Kind kind;
  char word = 0;
  int value = 0;

  bool operator==(const Action &) const = default;
};

struct Role {
  unsigned block = 0;
  std::vector<Action> actions;
};

/// Every role has the same number of barriers.
using Sketch = std::vector<Role>;

/// A hand-off or a litmus shape, often with a second one laid over it and a few stray actions.
Sketch randomSketch(Dice &dice);

} // namespace fencelint::test
