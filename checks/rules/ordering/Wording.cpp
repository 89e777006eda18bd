#include "checks/rules/ordering/Wording.h"

#include "checks/core/CheckTable.h"

#include "clang/AST/Decl.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering {
namespace {

std::string nameOf(const std::array<int64_t, 3> &index) {
  return index[1] == 0 && index[2] == 0
             ? std::to_string(index[0])
             : llvm::formatv("({0})", llvm::make_range(index.begin(), index.end())).str();
}

std::string nameOf(const analysis::ThreadPosition &at) {
  return "thread " + nameOf(at.thread) + " of block " + nameOf(at.block);
}

/// Of the variable, parameter or field that a buffer is reached by. Empty if there is none.
std::string nameOf(TermId root, const EventGraph &graph) {
  for (Term term = graph.terms[root]; term.op != Op::None; term = graph.terms[term.a]) {
    if (term.op == Op::Variable || term.op == Op::Parameter)
      return "'" + graph.symbols[term.value].name + "'";
    if ((term.op == Op::Member || term.op == Op::Field) && term.value >= 0)
      return "'" + graph.fields[term.value].name + "'";
    if (term.op != Op::Loaded && term.op != Op::Element)
      break;
  }
  return "";
}

std::string runnerOf(EventId event, analysis::AnalysisContext &context) {
  return context.isHosts(event)
             ? "the host"
             : "a thread of '" +
                   context.graph.entries[context[event].entry].function->getNameAsString() + "'";
}

} // namespace

std::string orderingAdvice(const Fault &fault) {
  bool release = fault.side == handoff::Side::Release;
  std::string fence =
      llvm::formatv("{0} at {1} scope", release ? "release" : "acquire", scopeName(fault.scope));
  std::string barrier = llvm::formatv("put {0}() where all threads pass, {1} the signal",
                                      barrierName(fault.barrier), release ? "before" : "after");
  if (!fault.unjoined)
    return fence + (release ? ", after the data and no later than the signal"
                            : ", with the signal or after it, and before the data");
  return fault.unfenced ? barrier + ", and " + fence : barrier;
}

std::string explain(const analysis::Conflict &conflict) {
  if (conflict.answer != analysis::Conflict::Answer::Yes)
    return llvm::formatv("the accesses are taken to meet: {0}\n", conflict.rule);
  auto name = [](const analysis::ThreadPosition &at) {
    return llvm::formatv("thread ({0}) of block ({1})",
                         llvm::make_range(at.thread.begin(), at.thread.end()),
                         llvm::make_range(at.block.begin(), at.block.end()))
        .str();
  };
  return llvm::formatv("the accesses meet in {0} and {1}: {2}\n", name(conflict.witness[0]),
                       name(conflict.witness[1]), conflict.rule);
}

std::string witnessOf(const Fault &fault, analysis::AnalysisContext &context) {
  EventId first = fault.before.value_or(fault.event);
  EventId second = fault.after.value_or(fault.partner.value_or(fault.event));
  const analysis::Location &location = context.locations.of(context[first]);
  const Terms &terms = context.graph.terms;
  std::string data =
      location.places.empty() ? "" : nameOf(location.places.front().root, context.graph);
  if (data.empty())
    data = "one buffer";
  const analysis::Conflict &conflict = *fault.conflict;
  if (conflict.answer != analysis::Conflict::Answer::Yes)
    return llvm::formatv("{0} and {1} share {2}: {3}", runnerOf(first, context),
                         runnerOf(second, context), data, conflict.rule);
  unsigned size = std::min(context[first].size, context[second].size);
  // A pointer from an array of them stands in the offset, which then tells nothing.
  bool isCounted = llvm::none_of(location.offset.atoms(), [&](TermId atom) {
    return llvm::is_contained({Op::Loaded, Op::Element, Op::Read}, terms[atom].op) &&
           location.offset.contains({atom}) && location.offset.at({atom}) == 1;
  });
  std::string bytes = isCounted ? llvm::formatv("bytes {0} to {1}", conflict.firstByte,
                                                conflict.firstByte + size - 1)
                                      .str()
                                : llvm::formatv("{0} bytes", size).str();
  return llvm::formatv("{0} and {1}{2} can share {3} of {4}", nameOf(conflict.witness[0]),
                       nameOf(conflict.witness[1]),
                       conflict.relation == analysis::Relation::OtherGpu ? " on another GPU" : "",
                       bytes, data);
}

llvm::StringRef barrierName(ThreadScope scope) {
  return scope == ThreadScope::Warp ? "__syncwarp" : "__syncthreads";
}

std::string whyWithheld(RepairVerdict verdict) {
  std::string start = "no repair is offered: ";
  switch (verdict) {
  case RepairVerdict::TooLarge:
    return start + "the hand-off is too large to check against the memory model";
  case RepairVerdict::StillBad:
    return start + "the memory model allows the bad outcome even with it";
  case RepairVerdict::OtherRole:
    return start + "its data and its signal are in different branches, which the check against the "
                   "memory model does not follow";
  case RepairVerdict::MayHang:
    return start + "a barrier here could stop a thread that another waits for";
  case RepairVerdict::OwnObject:
    return start + "another caller may pass this function a thread's own variable, which cannot be "
                   "accessed atomically";
  case RepairVerdict::UnknownPeer:
    return start + "no writer of this word is in sight in another thread, so the scope that it "
                   "needs is not known";
  case RepairVerdict::UnseenHost:
    return start + "host code that is not followed may use this word or run it on another GPU, "
                   "which needs system scope";
  case RepairVerdict::GuessedOrdering:
    return start + "it is not known whether this cluster spans the threads, or which order and "
                   "scope this has at run time";
  case RepairVerdict::MixedSizes:
    return start + "its signal is written and read at different sizes, and such accesses do not "
                   "synchronise";
  case RepairVerdict::StaleLoad:
    return start + "no fence may refresh this load, since it uses __ldg, is near a __restrict__ "
                   "pointer or is in an asm statement that is not volatile";
  case RepairVerdict::NeedsTotalOrder:
    return start + "threads write one word and then go by another, which also needs a seq_cst "
                   "fence in between, and an order among those words";
  case RepairVerdict::SequenceLock:
    return start + "a sequence lock also needs a release fence after the writer opens it, and an "
                   "acquire fence before the reader looks again";
  case RepairVerdict::OtherRace:
    return start + "this ordinary or narrow access would still race on one of the protocol's words";
  case RepairVerdict::StrayAccess:
    return start + "this access may still race with another block's, since no signal is known to "
                   "order the two";
  case RepairVerdict::OtherName:
    return start + "this may be another use of the signal's word, which the repair would not cover";
  case RepairVerdict::ThreadLeftOut:
    return start + "fences are not proved to order every thread that touches this data; a barrier "
                   "may be missing, or the reader may not wait for all of them";
  case RepairVerdict::Partial:
    return start + "another part of this hand-off cannot be repaired";
  case RepairVerdict::Proven:
  case RepairVerdict::NeverBad:
    break;
  }
  return start + "the memory model shows no bad outcome to check it by";
}

std::vector<std::pair<EventId, std::string>> evidenceFor(const Fault &fault,
                                                         const EventGraph &graph) {
  std::vector<std::pair<EventId, std::string>> evidence;
  if (fault.before)
    evidence.emplace_back(*fault.before, graph.events[*fault.before].writes
                                             ? "one thread writes the data here"
                                             : "one thread reads the data here");
  if (fault.after)
    evidence.emplace_back(*fault.after, graph.events[*fault.after].reads
                                            ? "another reads it here"
                                            : "another overwrites it here");
  if (fault.partner && *fault.partner != fault.event) {
    bool isWriter = fault.side == handoff::Side::Release || !graph.events[*fault.partner].writes;
    evidence.emplace_back(*fault.partner,
                          isWriter ? "the word is read here" : "the word is written here");
  }
  for (EventId fence : fault.narrowFences)
    evidence.emplace_back(
        fence, llvm::formatv("this fence has {0} scope", scopeName(graph.events[fence].scope)));
  return evidence;
}

} // namespace fencelint::ordering
