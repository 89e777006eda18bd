#include "test/random/Sketch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace fencelint::test {
namespace {

using Actions = std::vector<Action>;

// An action is its letter, a word and a value. `|` starts a role, and `|=` one that is in the same
// block as the role before it.
constexpr std::array handOffs{
    "wd1 F Wf1 | Af1 F rd",
    "wd1 F Cf | Af1 F rd",
    "rd F Wf1 | Af1 F wd1",
    "wd1 F Wf1 | Af1 F cd",
    "Wd1 F Wf1 | Af1 F Rd",
    "wd1 F Wf1 | Rf F rd",
    "wd1 F Wf1 | Af1 F rd | Af1 F rd",
    "wd1 F Wf1 Wg1 | Af1 F rd | Ag1 F rd",
    "wd1 F Wf1 | we1 F Wg1 | Af1 Ag1 F rd re",
    "wd1 F Wf1 Ag1 F rd | Af1 F wd2 F Wg1",
    "wd1 F Wf1 | Af1 F Wg1 | Ag1 F rd",
    "wd1 F Wf1 | Af1 F cd F Wg1 | Ag1 F rd",
    // Release sequences.
    "wd1 F Wf1 | Cf | Af2 F rd",
    "wd1 F Wf1 Wf2 | Af2 F rd",
    "wd1 F Wf1 | Af1 Wf2 | Af2 F rd",
    "Wd1 F Wf1 | Af1 Wf2 | Af2 F Rd",
    "wd1 F Wf1 | Af1 F we1 F Wf2 | Af2 F rd re",
    // Locks.
    "Lf F cd F Wf0 | Lf F cd F Wf0",
    "Lf F cd F Wf0 | Lf F cd F Wf0",
    "Lf F wd1 we1 F Wf0 | Lf F rd re F Wf0",
    "Lf F Rd Wd1 F Wf0 | Lf F Rd Wd2 F Wf0",
    // The last to arrive, and barriers made by hand.
    "wd1 F Tf1 F re | we1 F Tf1 F rd",
    "wd1 F Cf | we1 F Cf | Af2 F rd re",
    "wd1 F Cf Af2 F re | we1 F Cf Af2 F rd",
    // One thread acts for its block.
    "wd1 B |= B F Wf1 | Af1 F rd",
    "wd1 F B |= B Wf1 | Af1 F rd",
    "wd1 F B |= B F Wf1 | Af1 F rd",
    "wd1 F Wf1 | Af1 F B |= B rd",
    "wd1 F Wf1 | Af1 B |= B F rd",
    "wd1 F B |= B F rd",
};

constexpr std::array litmusShapes{
    "Wx1 F Ry | Wy1 F Rx",             // Store buffering.
    "Wx1 F Ay0 cz | Wy1 F Ax0 cz",     // Dekker.
    "wx1 F Ry | Wy1 F rx",             // Store buffering, half of it plain.
    "Wx1 B |= B F Ry | Wy1 F Rx",      // ... across a barrier.
    "Wx1 F B |= B Ry | Wy1 F Rx",      //
    "Wx1 | Wy1 | Rx F Ry | Ry F Rx",   // IRIW.
    "Wx1 F Wy2 | Wy1 F Wx2",           // 2+2W.
    "Wx1 F Wy1 | Wy2 F Rx",            // R.
    "Wx2 F Wy1 | Ry F Wx1",            // S.
    "Rx F Wy1 | Ry F Wx1",             // Load buffering.
    "Wx1 F Wy1 | Ry F Rx",             // Message passing.
    "Wx1 | Rx F Wy1 | Ry F Rx",        // WRC.
    "Wx1 | Rx F Ry | Wy1 F Rx",        // RWC.
    "Wx1 F Wy1 | Ay1 F Rz | Wz1 F Rx", // W+RWC.
    "Wx1 F Wy1 | Ay1 F Wz1 | Wz2 F Rx" // Z6.
};

Action parseAction(llvm::StringRef text) {
  return {Action::Kind(text[0]), text.size() > 1 ? text[1] : '\0',
          text.size() > 2 ? text[2] - '0' : 0};
}

Sketch parseShape(llvm::StringRef shape, bool inOneBlock, Dice &dice) {
  Sketch sketch;
  for (llvm::StringRef text : llvm::split(shape, '|')) {
    Role role;
    if (!sketch.empty()) {
      bool staysInBlock = text.consume_front("=") || inOneBlock || dice.percent(15);
      role.block = sketch.back().block + (staysInBlock ? 0 : 1);
    }
    for (llvm::StringRef action : llvm::split(text.trim(), ' '))
      role.actions.push_back(parseAction(action));
    sketch.push_back(role);
  }
  return sketch;
}

void interleave(llvm::ArrayRef<Action> a, llvm::ArrayRef<Action> b, Actions &into, Dice &dice) {
  while (!a.empty() || !b.empty()) {
    llvm::ArrayRef<Action> &from = dice.below(a.size() + b.size()) < a.size() ? a : b;
    into.push_back(from.consume_front());
  }
}

std::optional<size_t> someFence(llvm::ArrayRef<Action> actions, Dice &dice) {
  std::vector<size_t> fences;
  for (auto [index, action] : llvm::enumerate(actions))
    if (action.kind == Action::Fence)
      fences.push_back(index);
  return fences.empty() ? std::nullopt : std::optional(dice.pick(fences));
}

/// Mostly makes one fence serve both, since it is the second duty that a rule overlooks.
Actions merge(llvm::ArrayRef<Action> a, llvm::ArrayRef<Action> b, Dice &dice) {
  Actions merged;
  std::optional<size_t> inA = someFence(a, dice);
  std::optional<size_t> inB = someFence(b, dice);
  if (inA && inB && dice.percent(75)) {
    interleave(a.take_front(*inA), b.take_front(*inB), merged, dice);
    merged.push_back({Action::Fence});
    a = a.drop_front(*inA + 1);
    b = b.drop_front(*inB + 1);
  }
  interleave(a, b, merged, dice);
  return merged;
}

/// Gives the words new names, of which a few may be those of the hand-offs.
void rename(Sketch &sketch, Dice &dice) {
  for (char word : llvm::StringRef("defgxyz")) {
    char name = dice.percent(15) ? dice.pick(std::array{'d', 'f'}) : llvm::toUpper(word);
    for (Role &role : sketch)
      for (Action &action : role.actions)
        if (action.word == word)
          action.word = name;
  }
}

void overlay(Sketch &sketch, Sketch other, Dice &dice) {
  rename(other, dice);
  while (sketch.size() < other.size())
    sketch.push_back({sketch.back().block + dice.below(2)});
  size_t next = dice.below(sketch.size());
  for (const Role &role : other) {
    Actions &actions = sketch[next++ % sketch.size()].actions;
    actions = merge(actions, role.actions, dice);
  }
}

void insertAnywhere(Actions &actions, Action action, Dice &dice) {
  actions.insert(actions.begin() + dice.below(actions.size() + 1), action);
}

void mutate(Sketch &sketch, Dice &dice) {
  Actions &actions = sketch[dice.below(sketch.size())].actions;
  if (actions.size() > 1 && dice.percent(25)) {
    size_t at = dice.below(actions.size() - 1);
    std::swap(actions[at], actions[at + 1]);
    return;
  }
  constexpr std::array strays{"F",  "F",   "B",  "Wx1", "Rx",  "Cx", "Wf2",
                              "Rf", "Wd2", "Rd", "Cf",  "wd2", "rd", "wx2"};
  insertAnywhere(actions, parseAction(dice.pick(strays)), dice);
}

void evenOutBarriers(Sketch &sketch, Dice &dice) {
  auto barriers = [](const Role &role) {
    return llvm::count(role.actions, Action{Action::Barrier});
  };
  auto most = *llvm::max_element(llvm::to_vector(llvm::map_range(sketch, barriers)));
  for (Role &role : sketch)
    while (barriers(role) < most)
      insertAnywhere(role.actions, {Action::Barrier}, dice);
}

} // namespace

Sketch randomSketch(Dice &dice) {
  auto shape = [&](unsigned litmusChance) {
    const char *text = dice.percent(litmusChance) ? dice.pick(litmusShapes) : dice.pick(handOffs);
    return parseShape(text, dice.percent(25), dice);
  };
  Sketch sketch = shape(20);
  if (dice.percent(35))
    overlay(sketch, shape(75), dice);
  while (dice.percent(35))
    mutate(sketch, dice);
  evenOutBarriers(sketch, dice);
  return sketch;
}

} // namespace fencelint::test
