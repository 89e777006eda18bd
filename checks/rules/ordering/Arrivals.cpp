#include "checks/rules/ordering/Arrivals.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using analysis::ByThreadIndex;
using analysis::Divergent;
using analysis::Relation;

class Prover {
public:
  Prover(Search &search, Parties &parties, const Passage &passage)
      : search(search), context(search.context), terms(context.graph.terms), values(context.values),
        parties(parties), passage(passage), writer(passage.writer), reader(passage.reader),
        write(context[writer.signal]) {}

  bool run() {
    if (!reader.isSure || !passage.hearer.isSure || !followsLeadersWord(writer) ||
        !followsLeadersWord(reader))
      return false;
    if (writer.party == Party::Block)
      return agreeOnWord();
    return namesOwnData() || ((holdsWord() || isSoleWriter()) && agreeOnWord());
  }

  bool isLock() { return hearerTakesWord() && holdsWord(); }

private:
  bool isDirect() const { return passage.hearer.signal == reader.signal; }
  const Polynomial &offsetOf(EventId access) {
    return context.locations.of(context[access]).offset;
  }

  /// Whether two threads that meet in the data mean the same word.
  bool agreeOnWord() {
    bool writersDiffer = hasOwnWord(search, parties, writer);
    if (!hasOwnWord(search, parties, reader)) {
      if (!writersDiffer)
        return true;
      // The query takes the data's thread to pick the word. A leader's index picks only its own.
      const Event &read = context[reader.signal];
      if (reader.party != Party::Thread && values.has(read.address, Divergent) &&
          !context.threads.isByAll(read))
        return false;
    }
    return isDirect() && !context.conflicts.mayMeetUnderOtherWords(writer.payload, reader.payload,
                                                                   writer.signal, reader.signal);
  }

  /// Whether each thread of a group would pick the word that its leader does.
  bool followsLeadersWord(const End &end) {
    const Event &word = context[end.signal];
    return end.party != Party::Group || !hasOwnWord(search, parties, end) ||
           (context.threads.barrierBetween(context[end.payload], word) == ThreadScope::Warp &&
            isSameInWarp(context, offsetOf(end.signal), word.entry));
  }

  /// Flags: no other thread of the block writes the word.
  bool isSoleWriter() {
    if (writer.party == Party::Group && !writer.isSure)
      return false;
    bool isAlone = writer.isSure && parties.actsAsOne(writer);
    // A thread that may skip the signal must not find it written by another.
    TermId guard = writer.isSure ? write.guard : context[writer.payload].guard;
    bool isOwn = isOwnValue(context, offsetOf(writer.signal), write.address, write.entry);
    return context.shapes.ignoresThreads(write.entry) ||
           llvm::all_of(passage.writes, [&](EventId other) {
             return context[other].entry != write.entry || (other == writer.signal && isAlone) ||
                    (isOwn && context[other].address == write.address) ||
                    context.conflicts.under(guard, writer.signal, other, Relation::SameBlock)
                            .answer == analysis::Conflict::Answer::No;
           });
  }

  /// Whether a read lets one thread in at a time.
  bool isTakenBy(const End &end) {
    EventId id = search.signals.confirmationOf(*search.signals.find(end.signal));
    const Event &read = context[id];
    TermId gate = end.gate;
    auto equals = [&](llvm::function_ref<bool(TermId)> isWanted) {
      return llvm::any_of(context.conditions.leaves(gate), [&](auto leaf) {
        Term test = terms[leaf.first];
        return test.op == Op::Equal && leaf.second && values.flowsFrom(leaf.first, id) &&
               (isWanted(test.a) || isWanted(test.b));
      });
    };
    if (!read.writes)
      return equals([&](TermId value) {
        return isOwnValue(context, context.forms.polynomialOf(value), gate, read.entry) ||
               (context.shapes.ignoresThreads(read.entry) && values.has(value, analysis::ByBlock));
      });
    if (counts(read.rmw))
      return false;
    if (read.rmw == RmwKind::CompareAndSwap && read.value != read.expected &&
        equals([&](TermId value) { return value == read.expected; }))
      return true;
    // What it leaves in the word keeps the next thread out.
    std::optional<int64_t> left = terms.constantOf(read.value);
    if (!left)
      return isBitwise(read.rmw) && isBitwise(write.rmw) &&
             write.value ==
                 terms.apply(Op::BitXor, read.value, terms.constant(-1), terms[write.value].type);
    return llvm::any_of(context.conditions.leaves(gate), [&](auto leaf) {
      return context.conditions.valueIf(leaf.first, id, *left) == (leaf.second ? 0 : 1);
    });
  }

  /// Whether a thread has to take a word for itself to come to an event.
  bool isInside(const handoff::Signal &take, EventId event) {
    handoff::Gate gate = search.signals.gate(take, event);
    if (!gate)
      return false;
    const End &holder = parties.reader(event, take.read, gate.condition);
    return holder.isOrdered() && isTakenBy(holder);
  }

  /// It may poll the word first, and take it once it looks free.
  bool hearerTakesWord() {
    const End &hearer = passage.hearer;
    return isTakenBy(hearer) ||
           llvm::any_of(search.signals.in({hearer.signal, std::max(hearer.signal, hearer.payload)}),
                        [&](const handoff::Signal &take) {
                          return context[take.read].address == context[hearer.signal].address &&
                                 isInside(take, hearer.payload);
                        });
  }

  /// Locks and claims: the thread took the word itself, and touches the data before it writes the
  /// word again. If that lets the next writer in, the reader has to take the word as well.
  bool holdsWord() {
    EventId first = context.graph.entries[write.entry].events.first;
    auto takes = [&](const handoff::Signal &signal) {
      if (!context.budget.spend() || context[signal.read].address != write.address)
        return false;
      return context.threads.runnersOf(context[signal.read]).threads ==
                 context.threads.runnersOf(write).threads &&
             isInside(signal, writer.signal) && isInside(signal, writer.payload) &&
             (hearerTakesWord() ||
              llvm::none_of(context.sharing.aliasesBeside(signal.read), [&](EventId other) {
                return search.signals.opens(other, signal,
                                            search.signals.gate(signal, writer.payload));
              }));
    };
    return llvm::any_of(search.signals.in({first, writer.signal}), takes);
  }

  /// Stacks, queues and tables: the word's value leads the reader to the data of the thread that
  /// wrote it.
  bool namesOwnData() {
    const Event &used = context[reader.payload];
    TermId seen = terms.make(Op::Read, reader.signal);
    if (!isDirect() || !mentions(context.graph, used.address, seen))
      return false;
    if (writer.party != Party::Thread || values.has(used.address, ByThreadIndex) ||
        !search.handOffs.publishes(writer.signal, writer.payload))
      return false;

    auto isSeen = [&](TermId term) {
      return llvm::is_contained({Op::Read, Op::LoopValue}, terms[term].op) &&
             mentions(context.graph, term, seen);
    };
    // An index has to come out as it went in.
    Polynomial received = offsetOf(reader.payload);
    auto index = llvm::find_if(received, [&](const auto &summand) {
      return summand.first.size() == 1 && isSeen(summand.first[0]);
    });
    if (index == received.end())
      return false;
    int64_t stride = index->second;
    received.erase(index);
    const Polynomial &value = context.forms.polynomialOf(write.value);
    received.add(value, stride);
    received.add(offsetOf(writer.payload), -1);
    return isOwnValue(context, value, write.value, write.entry) && received.isConstant() &&
           std::abs(received.constant()) < std::max(used.size, context[writer.payload].size);
  }

  Search &search;
  analysis::AnalysisContext &context;
  Terms &terms;
  analysis::Values &values;
  Parties &parties;
  const Passage &passage;
  const End &writer;
  const End &reader;
  const Event &write;
};

} // namespace

bool hearsFromEachParty(Search &search, Parties &parties, const Passage &passage) {
  return Prover(search, parties, passage).run();
}

bool isLock(Search &search, Parties &parties, const Passage &passage) {
  return Prover(search, parties, passage).isLock();
}

bool hasOwnWord(Search &search, Parties &parties, const End &end) {
  return search.context.values.has(search.context[end.signal].address, Divergent) &&
         !parties.actsAsOne(end);
}

} // namespace fencelint::ordering
