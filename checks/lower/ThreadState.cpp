#include "checks/lower/ThreadState.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::lower {
namespace {

/// Two values of one object: what each was before any of its fields was set, and those fields.
struct Versions {
  Versions(TermId first, TermId second, const Terms &terms) : first(first), second(second) {
    for (TermId *base : {&this->first, &this->second})
      for (; terms[*base].op == Op::Update; *base = terms[*base].a)
        fields.push_back(terms[*base].value);
    // Downwards, so that the element that is not known hides none that is.
    llvm::sort(fields, std::greater<>());
    fields.erase(llvm::unique(fields), fields.end());
  }

  TermId first;
  TermId second;
  llvm::SmallVector<int64_t> fields;
};

TermId withPart(TermId whole, llvm::ArrayRef<int64_t> path, TermId value, Terms &terms) {
  if (path.size() > 1)
    value = withPart(terms.field(whole, path.front()), path.drop_front(), value, terms);
  return path.empty() ? value : terms.updated(whole, path.front(), value);
}

void findChanges(TermId before, TermId after, Cell cell, std::vector<Cell> &found, Terms &terms) {
  if (before == after)
    return;
  Versions versions(before, after, terms);
  if (versions.first != versions.second)
    found.push_back(cell);
  cell.emplace_back();
  for (int64_t field : versions.fields) {
    cell.back() = field;
    findChanges(terms.field(before, field), terms.field(after, field), cell, found, terms);
  }
}

} // namespace

TermId either(TermId condition, TermId a, TermId b, Terms &terms) {
  if (a == b || terms.constantOf(condition))
    return terms.select(condition, a, b);
  Versions versions(a, b, terms);
  TermId value = terms.select(condition, versions.first, versions.second);
  for (int64_t field : versions.fields)
    value = terms.make(Op::Update, field, value,
                       either(condition, terms.field(a, field), terms.field(b, field), terms));
  return value;
}

size_t ThreadState::indexOf(int64_t object) const {
  return std::ranges::lower_bound(objects, object, {}, &Object::number) - objects.begin();
}

TermId ThreadState::valueOf(int64_t object) const {
  size_t index = indexOf(object);
  return index < objects.size() && objects[index].number == object ? objects[index].value : 0;
}

TermId ThreadState::read(const Cell &cell, Terms &terms) const {
  TermId value = valueOf(cell.front());
  for (int64_t field : llvm::drop_begin(cell))
    value = value ? terms.field(value, field) : 0;
  return value;
}

void ThreadState::write(const Cell &cell, TermId value, Terms &terms) {
  auto object = objects.begin() + static_cast<ptrdiff_t>(indexOf(cell.front()));
  if (object == objects.end() || object->number != cell.front())
    object = objects.insert(
        object, {static_cast<int32_t>(cell.front()), cell.size() > 1 ? terms.unknown() : 0});
  object->value = withPart(object->value, llvm::ArrayRef(cell).drop_front(),
                           value ? value : terms.unknown(), terms);
}

void ThreadState::forget(int64_t object) {
  if (holds(object))
    objects.erase(objects.begin() + static_cast<ptrdiff_t>(indexOf(object)));
}

std::vector<Cell> ThreadState::changedSince(const ThreadState &earlier, Terms &terms) const {
  std::vector<Cell> changed;
  for (auto [number, before] : earlier.objects)
    if (TermId after = valueOf(number); after && after != before)
      findChanges(before, after, {number}, changed, terms);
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

  auto own = objects.begin();
  for (Object object : other.objects) {
    while (own != objects.end() && own->number < object.number)
      ++own;
    if (own == objects.end() || own->number != object.number)
      own = objects.insert(own, object);
    else if (own->value != object.value)
      own->value = either(condition, own->value, object.value, terms);
  }
  guard = terms.guarded(common, terms.apply(Op::Or, mine, theirs));
  llvm::append_range(tails, other.tails);
}

} // namespace fencelint::lower
