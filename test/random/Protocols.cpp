#include "test/random/Protocols.h"

namespace fencelint::test {
namespace {

using Kind = Statement::Kind;
using std::string;

Statement data(string text) { return {Kind::Data, std::move(text)}; }
Statement signal(string text) { return {Kind::Signal, std::move(text)}; }

// The operands of `+` run in no fixed order, and those of a list do.
string join(std::initializer_list<string> parts) {
  string all;
  for (const string &part : parts)
    all += part;
  return all;
}

class Library {
public:
  Library(Dice &dice, Dress &dress, unsigned parties)
      : dice(dice), dress(dress), parties(parties), x(dress.newWord()), y(dress.newWord()),
        d(dress.newData()), at(dice.percent(35) ? "[key]" : "[0]"), variant(dice.below(12)),
        all(std::to_string(parties)), last(std::to_string(parties - 1)) {}

  Statements flag(unsigned party) const {
    if (party == 0)
      return {data(dress.write(d + "[0]", "1")), fence(), signal(dress.store(x + at, "1"))};
    if (variant % 4 == 0)
      return {
          signal(join({"if (", dress.load(x + at), " != 0) { ", dress.fence(), look(0), " }"}))};
    return {wait(x + at, " == 0"), fence(), data(look(0))};
  }

  Statements lock(unsigned) const {
    string word = x + at;
    if (variant == 0)
      return {signal(join({"for (bool done = false; !done;) if (", dress.swap(word, "0", "1"),
                           " == 0) { ", guarded(word), " done = true; }"}))};
    if (variant <= 2)
      return {signal(join(
          {"if (", dress.swap(word, "0", "1"), " == 0) { ", guarded(word), " } else ", see("3")}))};
    string take = variant <= 4 ? dress.exchange(word, "1") + " == 1"
                  : variant == 5
                      ? join({dress.load(word), " != 0 || ", dress.swap(word, "0", "1"), " != 0"})
                      : dress.swap(word, "0", "1") + " != 0";
    return {signal(dress.waitWhile(take)), fence(), data(bump()), fence(),
            signal(dress.store(word, "0"))};
  }

  Statements ticketLock(unsigned) const {
    return {signal("own = " + dress.add(x + at, 1) + ";"),
            wait(y + at, " != own"),
            fence(),
            data(bump()),
            fence(),
            signal(variant % 2 == 0 ? dress.add(y + at, 1) + ";" : dress.store(y + at, "own + 1"))};
  }

  Statements readerWriterLock(unsigned party) const {
    if (party == 0)
      return {signal(dress.waitWhile(dress.swap(x + at, "0", "1") + " != 0")),
              fence(),
              wait(y + at, " != 0"),
              fence(),
              data(bump()),
              fence(),
              signal(dress.store(x + at, "0"))};
    return {signal(dress.add(y + at, 1) + ";"), fence(),
            signal(join({"if (", dress.load(x + at), " == 0) { ", dress.fence(), look(0), " }"})),
            fence(), signal(dress.add(y + at, -1) + ";")};
  }

  Statements referenceCount(unsigned) const {
    return {data(look(0)), fence(),
            signal(join({"if (", dress.add(x + at, 1), " == ", last, ") { ", dress.fence(),
                         dress.write(d + "[0]", "2"), " }"}))};
  }

  Statements lastToArrive(unsigned) const {
    Statements first{data(dress.write(d + "[me]", "me + 1")), fence()};
    if (variant % 2 == 0)
      first.insert(first.end(),
                   {signal("own = " + dress.add(x + at, 1) + ";"), fence(),
                    signal(join({"if (own == ", last, ") { ", look(0), look(1), " }"}))});
    else
      first.push_back(
          signal(join({"if (", dress.add(x + at, 1), " == ", last, ") { ", dress.fence(), look(0),
                       look(1), variant == 1 ? dress.store(x + at, "0") : "", " }"})));
    return first;
  }

  Statements scan(unsigned) const {
    return {signal(join({"if (me > 0) { ", wait(x + "[me - 1]", " == 0").text, dress.fence(),
                         " own = ", dress.read(d + "[me - 1]"), "; }"})),
            signal(dress.write(d + "[me]", "own + 1")), fence(),
            signal(dress.store(x + "[me]", "1"))};
  }

  /// Each passes the news on, by a word of its own or by the next value of one word.
  Statements relay(unsigned party) const {
    auto word = [&](unsigned link) {
      return variant % 3 == 0 || link == 0 ? x + "[0]" : y + "[0]";
    };
    Statements steps;
    if (party > 0)
      steps.push_back(wait(word(party - 1), " != " + std::to_string(party)));
    if (party > 0 && (party + 1 == parties || variant % 2 == 0))
      steps.push_back(fence());
    if (party + 1 == parties) {
      steps.push_back(data(look(0) + (variant >= 6 && party > 1 ? look(1) : "")));
      return steps;
    }
    if (party == 0 || variant >= 6)
      steps.insert(steps.end(), {data(dress.write(d + "[me]", "1")), fence()});
    steps.push_back(signal(dress.store(word(party), std::to_string(party + 1))));
    return steps;
  }

  Statements ring(unsigned party) const {
    if (party == 0)
      return {data(dress.write(d + "[0]", "1")),
              fence(),
              signal(dress.store(x + at, "1")),
              wait(y + at, " < 1"),
              fence(),
              data(dress.write(d + "[0]", "2")),
              fence(),
              signal(dress.store(x + at, "2"))};
    return {wait(x + at, " < 1"), fence(), data(look(0)), fence(), signal(dress.store(y + at, "1")),
            wait(x + at, " < 2"), fence(), data(look(0))};
  }

  Statements queue(unsigned party) const {
    if (party > 0)
      return {wait(y + "[me - 1]", " == 0"), fence(), data(see(dress.read(d + "[me - 1]")))};
    return {signal(join({"for (int item = 0; item < ", last, "; ++item) { own = ",
                         dress.add(x + "[0]", 1), "; ", dress.write(d + "[own]", "item + 1"),
                         dress.fence(), dress.store(y + "[own]", "1"), " }"}))};
  }

  /// Chase and Lev's deque, with one task in it.
  Statements stealing(unsigned party) const {
    string top = x + "[0]";
    string bottom = y + "[0]";
    if (party == 0)
      return {data(dress.write(d + "[0]", "1")),
              fence(),
              signal(dress.store(bottom, "1")),
              signal(dress.store(bottom, "0")),
              fence(),
              signal(join({"if (", dress.guess(top), " == 0 && ", dress.swap(top, "0", "1"),
                           " == 0) ", look(0)}))};
    return {signal("own = " + dress.guess(top) + ";"), fence(),
            signal(join({"if (own < ", dress.load(bottom), ") { ", dress.fence(), " if (",
                         dress.swap(top, "own", "own + 1"), " == own) ", look(0), " }"}))};
  }

  Statements gridBarrier(unsigned) const {
    Statements steps{data(dress.write(d + "[me]", "1")), fence()};
    if (variant % 3 == 0)
      steps.push_back(signal(
          join({"if (", dress.add(x + "[0]", 1), " == ", last, ") { ", dress.fence(),
                dress.store(y + "[0]", "1"), " } else { ", wait(y + "[0]", " == 0").text, " }"})));
    else
      steps.insert(steps.end(),
                   {signal(dress.add(x + "[0]", 1) + ";"), wait(x + "[0]", " < " + all)});
    steps.insert(steps.end(), {fence(), data(see(dress.read(d + "[me == 0]")))});
    return steps;
  }

  /// A node's number is its owner's plus one, and its data is the number of the next.
  Statements stack(unsigned party) const {
    string head = x + at;
    if (party + 1 < parties)
      return {signal(
          join({"do { own = ", dress.guess(head), "; ", dress.write(d + "[me]", "own"),
                dress.fence(), " } while (", dress.swap(head, "own", "me + 1"), " != own);"}))};
    return {
        signal(join({"for (;;) { own = ", dress.guess(head), "; if (own == 0) break; ",
                     dress.fence(), " int next = ", dress.read(d + "[own - 1]"), "; if (",
                     dress.swap(head, "own", "next"), " == own) { ", see("own"), " break; } }"}))};
  }

  Statements dekker(unsigned) const {
    return {
        signal(variant % 2 == 0 ? dress.store(x + "[me]", "1") : dress.add(x + "[me]", 1) + ";"),
        fence(),
        signal(join(
            {"if (",
             variant % 3 == 0 ? dress.swap(x + "[1 - me]", "1", "2") : dress.load(x + "[1 - me]"),
             " == 0) { ", dress.fence(), bump(), " }"}))};
  }

  Statements sleepAndWake(unsigned party) const {
    if (party == 0)
      return {
          data(dress.write(d + "[0]", "1")), fence(), signal(dress.store(x + "[0]", "1")), fence(),
          signal(join({"if (", dress.load(x + "[1]"), " == 1) ", dress.store(y + "[0]", "1")}))};
    return {signal(dress.store(x + "[1]", "1")), fence(),
            signal(join(
                {"if (", dress.load(x + "[0]"), " == 0) { ", wait(y + "[0]", " == 0").text, " }"})),
            fence(), data(look(0))};
  }

  /// No protocol at all.
  Statements litmus(unsigned) const {
    Statements steps;
    for (unsigned left = 2 + dice.below(5 - parties); left > 0; --left) {
      string word = dice.oneOf({x, y}) + "[0]";
      string value = std::to_string(1 + dice.below(2));
      unsigned choice = dice.below(6);
      steps.push_back(signal(choice < 2    ? dress.store(word, value)
                             : choice < 4  ? see(dress.load(word))
                             : choice == 4 ? see(dress.add(word, 1))
                                           : see(dress.swap(word, "1", "2"))));
      if (left > 1 && dice.percent(75))
        steps.push_back(fence());
    }
    return steps;
  }

private:
  Statement fence() const { return {Kind::Fence, dress.fence()}; }
  Statement wait(const string &word, const string &test) const {
    return signal(dress.waitWhile(dress.load(word) + test));
  }
  string look(unsigned index) const {
    return see(dress.read(d + "[" + std::to_string(index) + "]"));
  }
  string bump() const { return dress.write(d + at, dress.read(d + at) + " + 1"); }
  string guarded(const string &word) const {
    return join({dress.fence(), bump(), dress.fence(), dress.store(word, "0")});
  }

  Dice &dice;
  Dress &dress;
  unsigned parties;
  string x, y, d, at;
  unsigned variant;
  string all, last;
};

struct Row {
  const char *name;
  Statements (Library::*statementsOf)(unsigned) const;
  unsigned mostParties;
  bool isSymmetric;
  bool canRepeat;
};

constexpr Row rows[] = {
    {"flag", &Library::flag, 3, false, false},
    {"flag", &Library::flag, 3, false, false},
    {"lock", &Library::lock, 3, true, true},
    {"lock", &Library::lock, 2, true, true},
    {"ticket lock", &Library::ticketLock, 2, true, true},
    {"reader-writer lock", &Library::readerWriterLock, 2, false, false},
    {"reference count", &Library::referenceCount, 3, true, false},
    {"last to arrive", &Library::lastToArrive, 3, true, false},
    {"chained scan", &Library::scan, 3, true, false},
    {"relay", &Library::relay, 3, false, false},
    {"ring", &Library::ring, 2, false, false},
    {"queue", &Library::queue, 3, false, false},
    {"work stealing", &Library::stealing, 2, false, false},
    {"grid barrier", &Library::gridBarrier, 2, true, false},
    {"stack", &Library::stack, 3, false, false},
    {"Dekker", &Library::dekker, 2, true, false},
    {"sleep and wake", &Library::sleepAndWake, 2, false, false},
    {"litmus", &Library::litmus, 3, false, false},
    {"litmus", &Library::litmus, 2, false, false},
};

} // namespace

string see(const string &value) { return "seen = seen * 4 + " + value + ";"; }

Protocol drawProtocol(Dice &dice, Dress &dress, unsigned parties) {
  const Row *row = nullptr;
  while (!row || row->mostParties < parties)
    row = &rows[dice.below(std::size(rows))];
  if (parties == 0)
    parties = dice.percent(row->statementsOf == &Library::relay ? 85 : 30) ? row->mostParties : 2;
  return {row->name, parties, row->isSymmetric, row->canRepeat,
          [library = Library(dice, dress, parties), row](unsigned party) {
            return (library.*row->statementsOf)(party);
          }};
}

} // namespace fencelint::test
