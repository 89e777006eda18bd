#include "checks/ptx/Run.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::ptx {
namespace {

using Kind = TraceEvent::Kind;

Scope leastCommonScope(const Thread &a, const Thread &b) {
  if (a.gpu != b.gpu)
    return Scope::System;
  if (a.cluster != b.cluster)
    return Scope::Device;
  return a.block != b.block ? Scope::Cluster : Scope::Block;
}

bool isFence(const Run::Event &event) { return event.traced->kind == Kind::Fence; }

bool isAccess(const Run::Event &event) {
  return event.traced->kind == Kind::Read || event.traced->kind == Kind::Write;
}

bool isStrong(const Run::Event &event) {
  return isFence(event) || (isAccess(event) && event.instruction->order != Order::Weak);
}

/// The read inside `red` never does, not even with a fence after it.
bool canStartAcquire(const Run::Event &event) {
  return event.traced->kind == Kind::Read && isStrong(event) &&
         event.instruction->kind != Instruction::Kind::Red;
}

bool hasHalf(const Run::Event &event, Order half) {
  Order order = event.instruction->order;
  return order == half || order == Order::AcqRel || order == Order::SeqCst;
}

bool areMorallyStrong(const Program &program, const Run::Event &a, const Run::Event &b) {
  if (a.thread == b.thread)
    return true;
  Scope needed = leastCommonScope(program.threads[a.thread], program.threads[b.thread]);
  return isStrong(a) && isStrong(b) && a.instruction->scope >= needed &&
         b.instruction->scope >= needed;
}

void classify(Run &run, unsigned index) {
  const Run::Event &event = run.events[index];
  run.all |= only(index);
  switch (event.traced->kind) {
  case Kind::Read:
    run.reads |= only(index);
    break;
  case Kind::Write:
    run.writes |= only(index);
    run.writesTo[event.instruction->location] |= only(index);
    if (event.instruction->kind != Instruction::Kind::Store)
      run.updates |= only(index);
    break;
  case Kind::Fence:
    if (event.instruction->order == Order::SeqCst)
      run.scFences |= only(index);
    break;
  case Kind::Barrier:
    run.barriers |= only(index);
    break;
  }
}

/// `first` is `last`, or comes before it in the same thread.
void findPatterns(Run &run, unsigned first, unsigned last) {
  const Run::Event &a = run.events[first];
  const Run::Event &b = run.events[last];
  bool sameLocation = has(run.sameLocation[first], last);
  if (has(run.writes, last) && isStrong(b) && hasHalf(a, Order::Release) &&
      (isFence(a) || (sameLocation && has(run.writes, first))))
    run.releasedBy[last] |= only(first);
  if (canStartAcquire(a) && hasHalf(b, Order::Acquire) &&
      (isFence(b) || (sameLocation && canStartAcquire(b))))
    run.acquiredBy[first] |= only(last);
}

void relate(Run &run, unsigned first, unsigned second) {
  const Run::Event &a = run.events[first];
  const Run::Event &b = run.events[second];
  if (isAccess(a) && isAccess(b) && a.instruction->location == b.instruction->location)
    run.sameLocation[first] |= only(second);
  if (areMorallyStrong(run.program, a, b))
    run.morallyStrong[first] |= only(second);
  if (a.thread != b.thread || first > second)
    return;
  if (first != second)
    run.programOrder[first] |= only(second);
  findPatterns(run, first, second);
}

} // namespace

Run::Run(const Program &program, llvm::ArrayRef<const Trace *> traces)
    : program(program), traces(traces), writesTo(program.memory.size()) {
  for (unsigned thread = 0; thread < traces.size(); ++thread) {
    unsigned start = events.size();
    threadStarts.push_back(start);
    for (const TraceEvent &event : traces[thread]->events) {
      events.push_back({thread, start, &event, &program.threads[thread].code[event.instruction]});
      classify(*this, events.size() - 1);
    }
  }
  for (unsigned first : Members{all})
    for (unsigned second : Members{all})
      relate(*this, first, second);
}

} // namespace fencelint::ptx
