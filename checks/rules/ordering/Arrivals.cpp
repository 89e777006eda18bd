#include "checks/rules/ordering/Arrivals.h"

#include "checks/ir/Evaluator.h"

namespace fencelint::ordering {
namespace {

using analysis::ByMemory;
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
    if (writer.party == Party::None || reader.party == Party::None || !reader.isSure ||
        !passage.hearer.isSure)
      return false;
    bool hasOwnWords = hasOwnWord(search, parties, writer) || hasOwnWord(search, parties, reader);
    if (writer.party == Party::Block && !hasOwnWords)
      return true;
    if (!followsLeadersWord(writer) || !followsLeadersWord(reader))
      return false;
    return namesOwnData() || holdsWord() || meetsWhereDataSays() ||
           ((writer.party == Party::Block || isSoleWriter() || isCountedInFull()) &&
            (!hasOwnWords ||
             (isDirect() && !context.conflicts.mayMeetUnderOtherWords(
                                writer.payload, reader.payload, writer.signal, reader.signal))));
  }

private:
  bool isDirect() const { return passage.hearer.signal == reader.signal; }
  TermId offsetOf(EventId access) {
    return context.locations.of(context[access]).offset.toTerm(terms);
  }

  bool isSameInWarp(TermId term, unsigned entry) {
    Evaluator evaluator(terms, term);
    return analysis::isSameInEachWarp(context.threads.evaluate(term, entry, /*guess=*/1)) &&
           llvm::all_of(evaluator.leaves(), [&](TermId leaf) {
             Term part = terms[leaf];
             const Event *load = accessOf(context.graph, leaf);
             return !values.has(leaf, Divergent) || part.op == Op::ThreadIndex ||
                    part.op == Op::Spread ||
                    (part.op == Op::Loaded &&
                     isSameInWarp(context.locations.of(part.a).offset.toTerm(terms), entry)) ||
                    (load && !load->isStrong() && isSameInWarp(offsetOf(part.value), entry));
           });
  }

  /// Whether each thread of a group would pick the word that its leader does.
  bool followsLeadersWord(const End &end) {
    const Event &word = context[end.signal];
    return end.party != Party::Group || !hasOwnWord(search, parties, end) ||
           (context.threads.barrierBetween(context[end.payload], word) == ThreadScope::Warp &&
            isSameInWarp(offsetOf(end.signal), word.entry));
  }

  /// Flags: no other thread of the block writes the word.
  bool isSoleWriter() {
    if (writer.party == Party::Group && !writer.isSure)
      return false;
    // Two threads that store to one place would race, and the original's stores are taken not to.
    const Event &data = context[writer.payload];
    bool isAlone = writer.isSure &&
                   (parties.actsAsOne(writer) ||
                    (data.writes && !data.isStrong() && parties.isByPayloadsThreads(writer) &&
                     !context.conflicts.mayMeetUnderOtherWords(writer.signal, writer.signal,
                                                               writer.payload, writer.payload)));
    // A thread that may skip the signal must not find it written by another.
    TermId guard = writer.isSure ? write.guard : data.guard;
    return llvm::none_of(passage.writes, [&](EventId other) {
      return context[other].entry == write.entry && !context.shapes.ignoresThreads(write.entry) &&
             (other != writer.signal || !isAlone) &&
             context.conflicts.mayMeetUnder(guard, writer.signal, other, Relation::SameBlock);
    });
  }

  /// Whether a read lets a thread in only while the word counts it as being inside.
  bool admits(const Event &read, EventId id, TermId gate) {
    auto equals = [&](llvm::function_ref<bool(TermId)> isWanted) {
      return llvm::any_of(context.conditions.leaves(gate), [&](auto leaf) {
        Term test = terms[leaf.first];
        return test.op == Op::Equal && leaf.second && values.flowsFrom(leaf.first, id) &&
               (isWanted(test.a) || isWanted(test.b));
      });
    };
    if (!read.writes)
      return equals([&](TermId value) { return isOwnTurn(context, value, read.entry); });
    if (counts(read.rmw))
      return stepOf(read, terms).value_or(0) * stepOf(write, terms).value_or(0) < 0;
    if (read.rmw == RmwKind::CompareAndSwap && read.value != read.expected &&
        equals([&](TermId value) { return value == read.expected; }))
      return true;
    // What it leaves in the word keeps the next thread out.
    std::optional<int64_t> left = terms.constantOf(read.value);
    if (!left)
      return read.rmw == RmwKind::Bits && write.rmw == RmwKind::Bits;
    return llvm::any_of(context.conditions.leaves(gate), [&](auto leaf) {
      return context.conditions.valueIf(leaf.first, id, *left) == (leaf.second ? 0 : 1);
    });
  }

  /// Locks: the thread took the word itself, and touches the data before it gives the word back.
  bool holdsWord() {
    EventId first = context.graph.entries[write.entry].events.first;
    // What it wrote before that, a reader may find by way of what the lock guards.
    bool isLookedUp =
        llvm::any_of(values.sources(context[reader.payload].address), [&](EventId load) {
          return load > reader.signal &&
                 !context.sharing.aliasesAnywhere(load, analysis::Among::Writes).empty();
        });
    auto takes = [&](const handoff::Signal &signal) {
      if (!context.budget.spend() || context[signal.read].address != write.address)
        return false;
      handoff::Gate gate = search.signals.gate(signal, writer.signal);
      EventId taking = search.signals.confirmationOf(signal);
      if (!gate || !admits(context[taking], taking, gate.condition))
        return false;
      const End &holder = parties.reader(writer.signal, signal.read, gate.condition);
      return holder.party != Party::None && holder.isSure &&
             context.threads.runnersOf(context[signal.read]).threads ==
                 context.threads.runnersOf(write).threads &&
             (holder.party == Party::Thread || context.threads.isByLeaders(write)) &&
             (isLookedUp || (context.flow.leads(signal.read, writer.payload) &&
                             search.signals.gate(signal, writer.payload)));
    };
    return writer.party != Party::Block &&
           llvm::any_of(search.signals.in({first, writer.signal}), takes);
  }

  /// Whether an address is reached from a pointer by fields and their elements, or by a loop.
  bool staysInObject(TermId address, bool mayLoop) {
    Term step = terms[address];
    if (step.op == Op::Offset && terms[step.a].op != Op::Member &&
        !(mayLoop && values.has(step.b, analysis::ByIteration)))
      return false;
    return (step.op != Op::Offset && step.op != Op::Member) || staysInObject(step.a, mayLoop);
  }

  /// Stacks, queues and tables: the word's value leads the reader to the data of the thread that
  /// wrote it.
  bool namesOwnData() {
    const Event &used = context[reader.payload];
    TermId seen = terms.make(Op::Read, reader.signal);
    if (!isDirect() || !mentions(context.graph, used.address, seen))
      return false;
    if (writer.party == Party::Block)
      return true;
    if (writer.party != Party::Thread || !values.has(write.value, Divergent) ||
        (!parties.isByPayloadsThreads(writer) && !isOwnTurn(context, write.value, write.entry)) ||
        values.has(used.address, ByThreadIndex) ||
        !search.handOffs.publishes(writer.signal, writer.payload))
      return false;
    TermId value = context.forms.of(write.value);
    TermId sent = offsetOf(writer.payload);
    TermId received = offsetOf(reader.payload);
    Evaluator sender(terms, {value, sent});
    Evaluator receiver(terms, received);
    auto goesRound = [&](const Evaluator &side) {
      return llvm::any_of(side.leaves(),
                          [&](TermId leaf) { return terms[leaf].op == Op::Iteration; });
    };
    if (goesRound(receiver) && !goesRound(sender))
      return false;
    auto runAt = [&](int64_t sample) {
      auto own = [&](const Term &leaf) { return leaf.op == Op::Iteration ? 0 : sample; };
      sender.run(own);
      receiver.run([&](const Term &leaf) {
        bool isSeen = leaf.op == Op::Read || leaf.op == Op::LoopValue || leaf.op == Op::Loaded;
        return isSeen ? sender[value] : own(leaf);
      });
    };
    // From a pointer, the reader may go to a field and no further.
    if (mentions(context.graph, context.locations.of(used).places.front().root, seen))
      return staysInObject(used.address, goesRound(sender));
    // An index has to come out as it went in, for threads near and far.
    return llvm::all_of(std::array{2, 3, 7, 18}, [&](int64_t sample) {
      runAt(sample);
      return std::abs(receiver[received] - sender[sent]) <
             std::max(used.size, context[writer.payload].size);
    });
  }

  /// Trees and graphs: each thread arrives by itself, at a word that its data picks. How many meet
  /// there is a matter of that data too.
  bool meetsWhereDataSays() {
    return values.has(write.address, ByMemory) && hasOwnWord(search, parties, writer) &&
           !isSameInWarp(offsetOf(writer.signal), write.entry) && writer.isSure &&
           parties.isByPayloadsThreads(writer) &&
           (writer.signal == passage.hearer.signal ||
            (stepOf(write, terms) && !opensAtFirstArrival(context, write, passage.hearer)));
  }

  /// A term's value in a sample launch, where a read returns `count`, in a loop's first round.
  std::optional<int64_t> valueAt(TermId term, int64_t count) {
    Evaluator evaluator(terms, term);
    bool isKnown = true;
    evaluator.run([&](const Term &leaf) {
      if (leaf.op == Op::BlockSize || leaf.op == Op::GridSize)
        return sampleOf(leaf);
      bool isCount = leaf.op == Op::Read && leaf.value == passage.hearer.signal;
      isKnown &= isCount || leaf.op == Op::Iteration;
      return isCount ? count : 0;
    });
    return isKnown ? std::optional(evaluator[term]) : std::nullopt;
  }

  int64_t sampleOf(const Term &size) {
    analysis::Extent extent = context.shapes.of(write.entry).extentOf(size);
    if (size.op == Op::GridSize)
      return extent.isExact ? extent.most : 3;
    auto [x, y, z] = context.threads.sampleBlock(write.entry);
    return std::array{x, y, z, x * y * z}[size.value];
  }

  /// What all arrivals add to the word, in the sample launch: those of one block, or of all if
  /// nothing tells the blocks apart.
  std::optional<int64_t> totalOfArrivals() {
    int64_t total = 0;
    for (EventId id : passage.writes) {
      const Event &arrival = context[id];
      std::optional<int64_t> step = stepOf(arrival, terms);
      if (step.value_or(0) <= 0 || arrival.entry != write.entry)
        return std::nullopt;
      std::vector<int64_t> words = context.threads.evaluate(offsetOf(id), write.entry, /*guess=*/1);
      if (words.empty())
        return std::nullopt;
      std::map<int64_t, int64_t> byWord;
      int64_t most = 0;
      for (unsigned thread : context.threads.runnersOf(arrival).threads.set_bits())
        most = std::max(most, byWord[words[thread]] += *step);
      bool isOfGrid = !context.locations.of(arrival).isShared() &&
                      !values.has(arrival.address, analysis::ByBlock) &&
                      !values.has(arrival.guard, analysis::ByBlock);
      total += most * (isOfGrid ? sampleOf({.op = Op::GridSize, .value = allDimensions}) : 1);
    }
    return total;
  }

  /// A quick thread's second arrival would then count for a slow one's first.
  bool mayArriveAgain() {
    return llvm::any_of(context.flow.loopsAround(writer.signal),
                        [&](int loop) { return !variesIn(context.graph, write.address, loop); }) &&
           context.flow.leads(writer.signal, writer.signal, [&](EventId id) {
             return context[id].isBlockBarrier() ||
                    (id == passage.hearer.signal && search.signals.find(id)->waits());
           });
  }

  /// Whether each index below a bound arrives once, and a test asks for that bound.
  bool countsIndices(const Polynomial &wanted) {
    return writer.isSure && stepOf(write, terms) == 1 && !wanted.isConstant() &&
           llvm::any_of(context.threads.openConditionsOf(write), [&](auto fact) {
             Term test = terms[fact.first];
             return fact.second && test.op == Op::Less && values.has(test.a, ByThreadIndex) &&
                    context.forms.polynomialOf(test.b) == wanted;
           });
  }

  /// Counters: the reader asks for as many arrivals as there are.
  bool isCountedInFull() {
    EventId read = passage.hearer.signal;
    if (!stepOf(write, terms))
      return false;
    // A ticket returns the count before its own arrival.
    int64_t own = context[read].writes ? stepOf(context[read], terms).value_or(0) : 0;
    std::optional<int64_t> total = mayArriveAgain() ? std::nullopt : totalOfArrivals();
    bool isTested = false;
    for (auto [comparison, truth] : context.conditions.leaves(passage.hearer.gate)) {
      if (!values.flowsFrom(comparison, read))
        continue;
      std::optional<Polynomial> least = leastCount(terms[comparison], truth, read);
      if (!least)
        return false;
      least->add(Monomial(), own);
      if (!countsIndices(*least) && !(total && valueAt(least->toTerm(terms), 0) >= total))
        return false;
      isTested = true;
    }
    return isTested;
  }

  /// The least value of a read that passes a test, if the test sets a lower bound.
  std::optional<Polynomial> leastCount(const Term &test, bool truth, EventId read) {
    Polynomial room = context.forms.polynomialOf(test.b);
    room.add(context.forms.polynomialOf(test.a), -1);
    auto count = room.find({terms.make(Op::Read, read)});
    if (count == room.end() || std::abs(count->second) != 1)
      return std::nullopt;
    int64_t sign = count->second;
    room.erase(count);
    if (test.op == Op::Equal ? !truth : test.op != Op::Less || truth != (sign > 0))
      return std::nullopt;
    Polynomial least;
    least.add(room, -sign);
    least.add(Monomial(), test.op == Op::Less && truth ? 1 : 0);
    return least;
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

bool hasOwnWord(Search &search, Parties &parties, const End &end) {
  return search.context.values.has(search.context[end.signal].address, Divergent) &&
         !parties.actsAsOne(end);
}

bool opensAtFirstArrival(analysis::AnalysisContext &context, const Event &write,
                         const End &reader) {
  auto opensAt = [&](int64_t count) {
    return context.conditions.valueIf(reader.gate, reader.signal, count).value_or(0) != 0;
  };
  std::optional<int64_t> step = stepOf(write, context.graph.terms);
  return step && reader.gate && !counts(context[reader.signal].rmw) && opensAt(*step) &&
         !opensAt(0);
}

std::optional<int64_t> stepOf(const Event &update, const Terms &terms) {
  if (!update.writes || !counts(update.rmw))
    return std::nullopt;
  std::optional<int64_t> step = update.rmw == RmwKind::Wrap ? 1 : terms.constantOf(update.value);
  return step && update.rmw == RmwKind::Subtract ? -*step : step;
}

} // namespace fencelint::ordering
