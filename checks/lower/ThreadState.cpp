#include "checks/lower/ThreadState.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::lower {
namespace {

bool isPartOf(llvm::ArrayRef<int64_t> part, llvm::ArrayRef<int64_t> whole) {
  return part.take_front(whole.size()) == whole;
}

} // namespace

bool ThreadState::holds(int64_t object) const {
  auto found = cells.lower_bound({object});
  return found != cells.end() && found->first.front() == object;
}

TermId ThreadState::readWithoutParts(const Cell &cell, Terms &terms) const {
  if (auto found = cells.find(cell); found != cells.end())
    return found->second;
  if (cell.size() == 1)
    return 0;
  Cell whole(cell.begin(), cell.end() - 1);
  if (cell.back() < anyElement) {
    whole.push_back(anyElement);
    if (auto found = cells.find(whole); found != cells.end())
      return terms.field(terms.make(Op::Update, anyElement, 0, found->second), cell.back());
    whole.pop_back();
  }
  TermId aggregate = readWithoutParts(whole, terms);
  return aggregate ? terms.field(aggregate, cell.back()) : 0;
}

TermId ThreadState::read(const Cell &cell, Terms &terms) const {
  TermId value = readWithoutParts(cell, terms);
  std::optional<int64_t> previous;
  for (auto part = cells.upper_bound(cell); part != cells.end() && isPartOf(part->first, cell);
       ++part) {
    int64_t field = part->first[cell.size()];
    if (std::exchange(previous, field) == field)
      continue;
    Cell inner = cell;
    inner.push_back(field);
    value = terms.make(Op::Update, field, value, read(inner, terms));
  }
  return value;
}

void ThreadState::erase(const Cell &cell) {
  for (auto part = cells.lower_bound(cell); part != cells.end() && isPartOf(part->first, cell);)
    part = cells.erase(part);
}

void ThreadState::write(const Cell &cell, TermId value, Terms &terms) {
  erase(cell);
  llvm::SmallVector<Term> updates;
  for (; terms[value].op == Op::Update; value = terms[value].a)
    updates.push_back(terms[value]);
  if (value)
    cells[cell] = value;
  for (const Term &update : llvm::reverse(updates)) {
    Cell inner = cell;
    inner.push_back(update.value);
    write(inner, update.b, terms);
  }
}

std::vector<Cell> ThreadState::changedSince(const ThreadState &earlier, Terms &terms) const {
  std::vector<Cell> changed;
  for (const auto &[cell, value] : cells)
    if (earlier.holds(cell.front()) && earlier.readWithoutParts(cell, terms) != value)
      changed.push_back(cell);
  return changed;
}

void ThreadState::merge(ThreadState other, Terms &terms) {
  if (!other.isLive())
    return;
  if (!isLive()) {
    *this = std::move(other);
    return;
  }
  TermId common = terms.commonGuard(guard, other.guard);
  TermId mine = terms.conditionsBeyond(guard, common);
  TermId theirs = terms.conditionsBeyond(other.guard, common);
  TermId condition = terms.constantOf(mine) ? terms.truth(terms.unknown()) : mine;

  if (cells != other.cells) {
    std::map<Cell, TermId> merged = other.cells;
    merged.insert(cells.begin(), cells.end());
    for (auto &[cell, value] : merged)
      value = terms.select(condition, readWithoutParts(cell, terms),
                           other.readWithoutParts(cell, terms));
    cells = std::move(merged);
  }
  guard = terms.guarded(common, terms.apply(Op::Or, mine, theirs));
  llvm::append_range(tails, other.tails);
}

} // namespace fencelint::lower
