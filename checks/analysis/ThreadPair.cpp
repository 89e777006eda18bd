#include "checks/analysis/ThreadPair.h"

#include "checks/core/Limits.h"
#include "checks/ir/Dependence.h"
#include "checks/ir/Evaluator.h"

namespace fencelint::analysis {
namespace {

class Translator {
public:
  Translator(const Question &question, const EventGraph &graph, Values &values, ClosedForms &forms,
             Terms &out)
      : question(question), graph(graph), terms(graph.terms), values(values), forms(forms),
        out(out), holds(out.constant(1)) {}

  Formula run() {
    auto [difference, firstByte] = requireOverlap(0);
    if (question.link)
      requireOverlap(2);
    if (question.apart)
      require(out.apply(Op::Not, out.apply(Op::Equal, offsetOf(question.apart->front(), 0),
                                           offsetOf(question.apart->back(), 1))));
    addRelation();
    addBounds();

    return {holds, difference, firstByte, smallnessOf(difference), hasUnknowns};
  }

private:
  /// Sides 2 and 3 are the link's.
  const Footprint &footprintOf(unsigned side) const {
    return side < 2 ? question.sides[side] : (*question.link)[side - 2];
  }

  /// Of a side and the next. Gives the difference of their offsets, and the greater.
  std::pair<TermId, TermId> requireOverlap(unsigned side) {
    TermId first = offsetOf(footprintOf(side).offset, side);
    TermId second = offsetOf(footprintOf(side + 1).offset, side + 1);
    TermId difference = out.apply(Op::Add, first, out.negative(second));
    require(out.apply(Op::Less, out.constant(-footprintOf(side).size), difference));
    require(out.apply(Op::Less, difference, out.constant(footprintOf(side + 1).size)));
    addGuard(side);
    addGuard(side + 1);
    return {difference, out.select(out.apply(Op::Less, first, second), second, first)};
  }

  bool sharesBlock() const { return question.relation <= Relation::SameBlock; }

  /// Whether a term is some of the bits or digits of a value that is not known.
  bool isDigit(TermId id) const {
    Term term = out[id];
    if (!llvm::is_contained({Op::ShiftRight, Op::Divide, Op::Remainder, Op::BitAnd}, term.op) ||
        !out.constantOf(term.b))
      return false;
    TermId whole = out.unconverted(term.a);
    return (out[whole].op == Op::Free && !out[whole].a) || isDigit(whole);
  }

  /// The condition that no index in `offsets` overflows. A key may be of any size if only its
  /// digits are indices.
  TermId smallnessOf(TermId offsets) {
    int64_t smallValues = boundOnUnknowns();
    int64_t unknownValues = std::max(smallValues, 2 * widestSlice());
    llvm::SmallVector<TermId> indices;
    walk(out, offsets, [&](TermId part, TermStack &) {
      bool isIndex = out[part].op == Op::Free || isDigit(part);
      if (isIndex)
        indices.push_back(part);
      return !isIndex;
    });
    llvm::sort(indices);
    TermId isSmall = out.constant(1);
    for (TermId index : indices)
      if (TermId end = out[index].op == Op::Free ? out[index].a : 0;
          !end || out[end].value > smallValues)
        isSmall =
            out.apply(Op::And, isSmall,
                      out.apply(Op::Less, index, out.constant(end ? smallValues : unknownValues),
                                {64, false}));
    return isSmall;
  }

  int64_t boundOnUnknowns() const {
    int64_t bound = limits::smallValues;
    Evaluator formula(out, holds);
    for (TermId id : formula.parts())
      if (out[id].op != Op::Multiply && out[id].op != Op::BitXor && isComputed(out[id].op))
        for (TermId operand : {out[id].a, out[id].b})
          if (int64_t value = out.constantOf(operand).value_or(0); llvm::isInt<30>(value))
            bound = std::max(bound, 2 * std::abs(value));
    return bound;
  }

  /// The largest stride of a block's index that only one side has. The other side has no slice, so
  /// its index has to be able to reach into one.
  int64_t widestSlice() const {
    int64_t widest = 0;
    for (unsigned side : {0, 1})
      for (const auto &[monomial, stride] : question.sides[side].offset)
        if (monomial.size() == 1 && terms[monomial[0]].op == Op::BlockIndex &&
            llvm::isInt<30>(stride) &&
            !llvm::is_contained(question.sides[1 - side].offset.atoms(), monomial[0]))
          widest = std::max(widest, std::abs(stride));
    return widest;
  }

  void require(TermId condition) { holds = out.apply(Op::And, holds, condition); }

  TermId offsetOf(const Polynomial &offset, unsigned side) {
    TermId sum = out.constant(0);
    for (const auto &[monomial, coefficient] : offset) {
      TermId product = out.constant(coefficient);
      for (TermId atom : monomial)
        product = out.apply(Op::Multiply, product, translate(atom, side));
      sum = out.apply(Op::Add, sum, product);
    }
    return sum;
  }

  /// Leaving a condition out only lets more threads through.
  void addGuard(unsigned side) {
    Evaluator offset(terms, footprintOf(side).offset.atoms());
    auto matters = [&](TermId leaf) {
      return terms[leaf].op == Op::ThreadIndex || terms[leaf].op == Op::BlockIndex ||
             llvm::binary_search(offset.leaves(), leaf);
    };
    llvm::SmallVector<TermId> work{footprintOf(side).guard};
    for (size_t seen = 0; !work.empty() && seen < limits::conditionsInAQuery;) {
      TermId id = work.pop_back_val();
      if (terms[id].op == Op::Guard || terms[id].op == Op::And) {
        llvm::append_values(work, terms[id].a, terms[id].b);
      } else if (id) {
        ++seen;
        TermId closed = forms.of(id);
        Evaluator condition(terms, closed);
        // An earlier loop ends after some number of rounds, whatever the thread.
        bool endsLoop =
            terms[closed].op == Op::Not && llvm::any_of(condition.leaves(), [&](TermId leaf) {
              return terms[leaf].op == Op::Iteration && !llvm::binary_search(offset.leaves(), leaf);
            });
        if (!endsLoop && llvm::any_of(condition.leaves(), matters))
          require(translate(closed, side));
      }
    }
  }

  void addRelation() {
    if (question.relation == Relation::OtherGpu)
      return;
    TermId differ = out.constant(0);
    Op index = sharesBlock() ? Op::ThreadIndex : Op::BlockIndex;
    for (int64_t dimension = 0; dimension < allDimensions; ++dimension)
      differ = out.apply(Op::Or, differ,
                         out.apply(Op::Not, out.apply(Op::Equal, indexOf(index, dimension, 0),
                                                      indexOf(index, dimension, 1))));
    require(differ);
    auto warpOf = [&](unsigned side) {
      return out.apply(Op::Divide, indexOf(Op::ThreadIndex, allDimensions, side),
                       out.constant(warpSize));
    };
    if (question.relation == Relation::SameWarp)
      require(out.apply(Op::Equal, warpOf(0), warpOf(1)));
    else if (question.relation == Relation::OtherWarp)
      require(out.apply(Op::Not, out.apply(Op::Equal, warpOf(0), warpOf(1))));
  }

  /// A size that nothing mentions may as well be the largest.
  void addBounds() {
    for (auto [op, dimension] : std::set(usedSizes))
      for (unsigned side : {0, 1})
        require(out.apply(
            Op::Less,
            indexOf(op == Op::BlockSize ? Op::ThreadIndex : Op::BlockIndex, dimension, side),
            sizeOf(op, dimension)));
  }

  TermId sizeOf(Op op, int64_t dimension) {
    if (dimension == allDimensions)
      return out.apply(Op::Multiply, out.apply(Op::Multiply, sizeOf(op, 0), sizeOf(op, 1)),
                       sizeOf(op, 2));
    Extent extent = question.shape.extentOf({.op = op, .value = dimension});
    if (extent.isExact)
      return out.constant(extent.most);
    usedSizes.emplace(op, dimension);
    hasUnknowns = true;
    int64_t number = Formula::positions + (op == Op::BlockSize ? 0 : 3) + dimension;
    return out.apply(Op::Add, out.make(Op::Free, number, out.constant(extent.most)),
                     out.constant(1));
  }

  TermId indexOf(Op op, int64_t dimension, unsigned side) {
    if (dimension == allDimensions) {
      TermId rank = indexOf(op, 2, side);
      for (int64_t inner : {1, 0}) {
        if (!out.constantOf(rank))
          rank = out.apply(Op::Multiply, rank,
                           sizeOf(op == Op::ThreadIndex ? Op::BlockSize : Op::GridSize, inner));
        rank = out.apply(Op::Add, rank, indexOf(op, inner, side));
      }
      return rank;
    }
    int64_t most = question.shape.extentOf({.op = op, .value = dimension}).most;
    if (most == 1)
      return out.constant(0);
    if (op == Op::ThreadIndex && side >= 2) {
      TermId &index = linkThreads[side - 2][dimension];
      return index ? index : index = newVariable(out.constant(most));
    }
    int64_t owner = op == Op::BlockIndex && sharesBlock() ? 0 : side % 2;
    return out.make(Op::Free, owner * 6 + (op == Op::BlockIndex ? 3 : 0) + dimension,
                    out.constant(most));
  }

  TermId newVariable(TermId bound) {
    return out.make(Op::Free, Formula::positions + Formula::sizes + variableCount++, bound);
  }

  /// Whether a value changes only with the rounds that both threads are in.
  bool isInStep(TermId leaf) {
    if (question.loopInStep < 0 || values.has(leaf, Divergent | ByMemory))
      return false;
    EventId head = graph.loops[question.loopInStep].events.first;
    bool isSame = true;
    walk(terms, leaf, [&](TermId part, TermStack &) {
      if (Term term = terms[part]; term.op == Op::LoopValue || term.op == Op::Iteration)
        isSame &= graph.loops[term.value].events.contains(head);
      return isSame && values.has(part, ByIteration);
    });
    return isSame;
  }

  /// Whether both threads see the same value.
  bool isCommon(TermId leaf) {
    if (isInStep(leaf))
      return true;
    if (question.relation == Relation::OtherGpu || values.has(leaf, Divergent | ByIteration))
      return false;
    if (values.has(leaf, ByMemory))
      return sharesBlock() && terms[leaf].op == Op::Spread;
    return sharesBlock() || !values.has(leaf, ByBlock);
  }

  /// What a variable stays below; 0 if that is not known. A reduction halves its stride.
  TermId boundOf(TermId leaf) {
    Term term = terms[leaf];
    if (isCondition(term.op) || term.op == Op::Iteration)
      return out.constant(term.op == Op::Iteration ? INT32_MAX : 2);
    if (term.op != Op::LoopValue)
      return 0;
    Term next = terms[term.b];
    int64_t first = terms.constantOf(term.a).value_or(-1);
    bool shrinks = (next.op == Op::ShiftRight || next.op == Op::Divide) && next.a == leaf &&
                   terms.constantOf(next.b) > 0;
    return shrinks && llvm::isUInt<30>(first) ? out.constant(first + 1) : 0;
  }

  TermId variableFor(TermId leaf, unsigned side) {
    hasUnknowns |= terms[leaf].op != Op::Iteration;
    unsigned owner = values.has(leaf, Divergent | ByIteration) ? side : side % 2;
    auto [entry, isNew] = variables.try_emplace({leaf, isCommon(leaf) ? 0 : owner});
    if (isNew)
      entry->second = newVariable(boundOf(leaf));
    return entry->second;
  }

  TermId translate(TermId root, unsigned side) {
    llvm::DenseMap<TermId, TermId> &done = translated[side];
    Evaluator evaluator(terms, root);
    if (evaluator.parts().size() > limits::termsInAValue)
      return variableFor(root, side);
    for (TermId id : evaluator.parts()) {
      if (done.contains(id))
        continue;
      Term term = terms[id];
      TermId result = 0;
      if (term.op == Op::Constant) {
        result = out.constant(term.value);
      } else if (term.op == Op::ThreadIndex || term.op == Op::BlockIndex) {
        hasUnknowns |= term.op == Op::ThreadIndex && !question.shape.extentOf(term).isExact;
        result = indexOf(term.op, term.value, side);
      } else if (isLaunchRegister(term.op)) {
        result = sizeOf(term.op, term.value);
      } else if (term.op == Op::Select) {
        result = out.select(done.at(term.a), done.at(term.b), done.at(term.c));
      } else if (isComputed(term.op) && term.op != Op::FloatEqual && term.op != Op::FloatLess &&
                 term.type.bits <= 64) {
        result = out.apply(term.op, done.at(term.a), done.lookup(term.b), term.type);
      } else {
        result = variableFor(id, side);
      }
      done[id] = result;
    }
    return done.at(root);
  }

  const Question &question;
  const EventGraph &graph;
  const Terms &terms;
  Values &values;
  ClosedForms &forms;
  Terms &out;
  TermId holds;
  bool hasUnknowns = false;
  int64_t variableCount = 0;
  std::set<std::pair<Op, int64_t>> usedSizes;
  std::map<std::pair<TermId, unsigned>, TermId> variables;
  std::array<llvm::DenseMap<TermId, TermId>, 4> translated;
  std::array<std::array<TermId, 3>, 2> linkThreads{};
};

} // namespace

Formula translate(const Question &question, const EventGraph &graph, Values &values,
                  ClosedForms &forms, Terms &formulas) {
  return Translator(question, graph, values, forms, formulas).run();
}

} // namespace fencelint::analysis
