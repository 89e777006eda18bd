#include "checks/ptx/Axioms.h"

namespace fencelint::ptx {
namespace {

bool isSameBarrier(const Run &run, unsigned first, unsigned second) {
  const Run::Event &a = run.events[first];
  const Run::Event &b = run.events[second];
  const Thread &one = run.program.threads[a.thread];
  const Thread &other = run.program.threads[b.thread];
  return a.instruction->a.constant == b.instruction->a.constant && one.block == other.block &&
         one.cluster == other.cluster && one.gpu == other.gpu;
}

/// How often the thread has been at this barrier before.
unsigned roundOf(const Run &run, unsigned barrier) {
  unsigned round = 0;
  for (unsigned earlier : Members{run.barriers})
    round += has(run.programOrder[earlier], barrier) && isSameBarrier(run, earlier, barrier);
  return round;
}

/// The writes that a read observes: its source, and so on back through read-modify-writes.
EventSet observedBy(const Run &run, const Candidate &candidate, unsigned read) {
  EventSet observed = 0;
  while (has(candidate.sourced, read)) {
    unsigned write = candidate.source[read];
    if (write == firstValue || has(observed, write) || !has(run.morallyStrong[read], write))
      break;
    observed |= only(write);
    if (!has(run.updates, write))
      break;
    read = write - 1;
  }
  return observed;
}

class Derivation {
public:
  Derivation(const Run &run, Candidate &candidate) : run(run), candidate(candidate) {}

  bool holds() {
    if (!synchronize())
      return false;
    deriveCause();
    return orderWritesByCause() && orderWritesAroundSources() && keepsCausality() &&
           keepsAtomicity() && isSequentialPerLocation();
  }

private:
  bool synchronize() {
    for (unsigned read : Members{candidate.sourced}) {
      observed[read] = observedBy(run, candidate, read);
      EventSet releases = 0;
      for (unsigned write : Members{observed[read]})
        releases |= run.releasedBy[write];
      for (unsigned release : Members{releases})
        for (unsigned acquire : Members{run.acquiredBy[read] & run.morallyStrong[release]})
          if (!addToOrder(candidate.base, run.all, release, acquire))
            return false;
    }
    return true;
  }

  void deriveCause() {
    for (unsigned access : Members{run.reads | run.writes})
      cause[access] = candidate.base[access] & run.sameLocation[access];
    for (unsigned read : Members{candidate.sourced})
      for (unsigned write : Members{observed[read]})
        cause[write] |= cause[read];
  }

  bool orderWrites(unsigned first, unsigned second) {
    return addToOrder(candidate.coherence, run.writes & run.sameLocation[first], first, second);
  }

  bool orderWritesByCause() {
    for (unsigned write : Members{run.writes})
      for (unsigned later : Members{cause[write] & run.writes})
        if (!orderWrites(write, later))
          return false;
    return true;
  }

  /// Only a shortcut: it orders the morally strong pairs whose other order would break causality
  /// or atomicity, so that the search need not try it.
  bool orderWritesAroundSources() {
    for (unsigned read : Members{candidate.sourced}) {
      unsigned source = candidate.source[read];
      for (unsigned later : Members{rivalsOf(read)})
        if (!orderWrites(read + 1, later))
          return false;
      if (source == firstValue)
        continue;
      EventSet peers = run.writes & run.sameLocation[source] & run.morallyStrong[source];
      for (unsigned write : Members{peers & ~only(source)})
        if (has(cause[write], read) && !orderWrites(write, source))
          return false;
    }
    return true;
  }

  /// The writes that come after the read's source.
  EventSet fromRead(unsigned read) const {
    unsigned source = candidate.source[read];
    return source == firstValue ? run.writes & run.sameLocation[read] : candidate.coherence[source];
  }

  /// The writes that must not come before the write of this read's read-modify-write, if it has
  /// one.
  EventSet rivalsOf(unsigned read) const {
    if (!has(run.updates >> 1, read))
      return 0;
    return fromRead(read) & run.morallyStrong[read] & ~only(read + 1);
  }

  bool keepsCausality() const {
    for (unsigned read : Members{candidate.sourced}) {
      if (candidate.source[read] != firstValue && has(cause[read], candidate.source[read]))
        return false;
      for (unsigned write : Members{fromRead(read)})
        if (has(cause[write], read))
          return false;
    }
    return true;
  }

  bool keepsAtomicity() const {
    for (unsigned read : Members{candidate.sourced})
      for (unsigned rival : Members{rivalsOf(read)})
        if (has(candidate.coherence[rival], read + 1))
          return false;
    return true;
  }

  bool isSequentialPerLocation() const {
    Relation edges = candidate.coherence;
    for (unsigned read : Members{candidate.sourced}) {
      edges[read] = fromRead(read);
      if (candidate.source[read] != firstValue)
        edges[candidate.source[read]] |= only(read);
    }
    for (unsigned access : Members{run.reads | run.writes})
      edges[access] = (edges[access] & run.morallyStrong[access]) |
                      (run.programOrder[access] & run.sameLocation[access]);
    return isAcyclic(edges, run.reads | run.writes);
  }

  const Run &run;
  Candidate &candidate;
  Relation observed{};
  Relation cause{};
};

} // namespace

std::optional<Candidate> emptyCandidate(const Run &run) {
  Candidate candidate{.base = run.programOrder};
  for (unsigned waiter : Members{run.barriers}) {
    if (run.events[waiter].instruction->kind != Instruction::Kind::BarrierSync ||
        !run.programOrder[waiter])
      continue;
    // An edge to the barrier itself would make a cycle of any two threads that meet.
    for (unsigned arrival : Members{run.barriers})
      if (isSameBarrier(run, arrival, waiter) && roundOf(run, arrival) == roundOf(run, waiter) &&
          !addToOrder(candidate.base, run.all, arrival, waiter + 1))
        return std::nullopt;
  }
  return candidate;
}

bool deriveAndCheck(const Run &run, Candidate &candidate) {
  return Derivation(run, candidate).holds();
}

bool comesFromThinAir(const Run &run, const Candidate &candidate) {
  Relation needs{};
  for (unsigned event : Members{run.all})
    needs[event] = run.events[event].traced->dependsOn << run.events[event].threadStart;
  for (unsigned read : Members{run.reads})
    if (candidate.source[read] != firstValue)
      needs[read] |= only(candidate.source[read]);
  return !isAcyclic(needs, run.all);
}

} // namespace fencelint::ptx
