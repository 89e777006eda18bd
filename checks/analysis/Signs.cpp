#include "checks/analysis/Signs.h"

namespace fencelint::analysis {
namespace {

class Signs {
public:
  explicit Signs(AnalysisContext &context) : context(context), terms(context.graph.terms) {}

  // A cycle, through a loop or through shared memory, adds nothing to what enters it.
  Sign of(TermId number, unsigned depth) {
    if (!context.budget.allowsDepth(depth))
      return Sign::Unknown;
    auto [entry, isNew] = known.try_emplace(number, Sign::Neutral);
    if (isNew)
      entry->second = compute(number, depth + 1);
    return entry->second;
  }

private:
  bool isNegative(TermId constant) const { return terms.constantOf(constant).value_or(0) < 0; }

  Sign ofEither(TermId a, TermId b, unsigned depth) { return std::max(of(a, depth), of(b, depth)); }

  Sign ofLarger(TermId a, TermId b, unsigned depth) {
    if ((terms[b].op == Op::BitXor && terms[b].a == a) ||
        (terms[a].op == Op::BitXor && terms[a].a == b))
      return Sign::Never;
    auto [least, most] = std::minmax({of(a, depth), of(b, depth)});
    return least == Sign::Neutral ? most : least;
  }

  Sign compute(TermId number, unsigned depth) {
    Term term = terms[number];
    switch (term.op) {
    case Op::Constant:
      return term.value < 0 ? Sign::Neutral : Sign::Never;
    case Op::Parameter:
      return Sign::Either;
    case Op::BitXor:
      return isNegative(term.b) ? Sign::Either : Sign::Unknown;
    case Op::Spread:
    case Op::Field:
    case Op::Element:
      return of(term.a, depth);
    case Op::FloatAdd:
      return isNegative(term.a) || isNegative(term.b) ? Sign::Either
                                                      : ofEither(term.a, term.b, depth);
    case Op::Update:
      return ofEither(term.a, term.b, depth);
    case Op::LoopValue:
      known[number] = of(term.a, depth);
      return of(term.b, depth);
    case Op::Select:
      return ofChoice(term, depth);
    case Op::Other:
      return ofFunction(term, depth);
    case Op::Read:
      return ofRead(number, depth);
    default:
      return number ? Sign::Unknown : Sign::Neutral;
    }
  }

  Sign ofChoice(const Term &choice, unsigned depth) {
    bool isNegated = terms[choice.a].op == Op::Not;
    Term test = terms[isNegated ? terms[choice.a].a : choice.a];
    auto [ifLess, otherwise] =
        isNegated ? std::pair(choice.c, choice.b) : std::pair(choice.b, choice.c);
    if (test.op == Op::FloatLess && ifLess == test.b && otherwise == test.a)
      return ofLarger(choice.b, choice.c, depth);
    bool isMinimum = ifLess == test.a && otherwise == test.b;
    // The test may be what keeps a negative value out.
    if (!isMinimum && llvm::any_of(context.conditions.leaves(choice.a), [&](auto leaf) {
          return terms[leaf.first].op == Op::FloatLess;
        }))
      return std::min(ofEither(choice.b, choice.c, depth), Sign::Unknown);
    return ofEither(choice.b, choice.c, depth);
  }

  Sign ofFunction(const Term &call, unsigned depth) {
    auto function = context.graph.floatFunctions.find(call.value);
    if (function == context.graph.floatFunctions.end())
      return Sign::Unknown;
    if (function->second == FloatFunction::Magnitude ||
        (function->second == FloatFunction::Product && isSameValue(call.a, call.b)))
      return Sign::Never;
    if (function->second == FloatFunction::Larger)
      return ofLarger(call.a, call.b, depth);
    // A parameter that scales a magnitude is hardly negative.
    if (function->second == FloatFunction::Product)
      return ofEither(
          terms[call.a].op == Op::Parameter ? 0 : call.a,
          terms[call.b].op == Op::Parameter && terms[call.a].op != Op::Parameter ? 0 : call.b,
          depth);
    return ofEither(call.a, call.b, depth);
  }

  bool isSameValue(TermId a, TermId b, unsigned depth = 0) {
    const Event *first = accessOf(context.graph, a);
    const Event *second = accessOf(context.graph, b);
    if (a == b || (first && second))
      return a == b || context.forms.of(first->address) == context.forms.of(second->address);
    Term one = terms[a];
    Term other = terms[b];
    return one.op == other.op && one.value == other.value && one.a &&
           context.budget.allowsDepth(depth) && isSameValue(one.a, other.a, depth + 1) &&
           isSameValue(one.b, other.b, depth + 1) && isSameValue(one.c, other.c, depth + 1);
  }

  Sign ofRead(TermId number, unsigned depth) {
    const Event *read = accessOf(context.graph, number);
    if (!read || !context.locations.of(*read).isShared())
      return read && !read->isStrong() ? Sign::Either : Sign::Unknown;
    Sign sign = Sign::Neutral;
    for (EventId write : context.sharing.aliasesBeside(terms[number].value, Among::Writes))
      sign = std::max(sign, of(context[write].value, depth));
    return sign;
  }

  AnalysisContext &context;
  const Terms &terms;
  std::map<TermId, Sign> known;
};

} // namespace

Sign signOf(AnalysisContext &context, TermId number) { return Signs(context).of(number, 0); }

} // namespace fencelint::analysis
