#include "checks/analysis/Slices.h"

#include "checks/core/Limits.h"
#include "checks/ir/Ranges.h"

#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

namespace fencelint::analysis {
namespace {

/// A set of the dimensions of a thread's index, then of its block's.
using Coordinates = unsigned;
constexpr Coordinates ofThread = 0b000'111;
constexpr Coordinates ofBlock = 0b111'000;

/// An offset as a sum over strides that are the same for both threads. The empty stride is a byte.
using Strided = std::map<Monomial, Polynomial>;

class Slicer {
public:
  Slicer(const Question &question, EventGraph &graph, Values &values, ClosedForms &forms,
         Locations &locations)
      : question(question), graph(graph), terms(graph.terms), values(values), forms(forms),
        locations(locations) {
    for (int64_t dimension = 0; dimension < allDimensions; ++dimension) {
      fixed |= question.shape.block[dimension].most == 1 ? 1U << dimension : 0;
      fixed |= question.shape.grid[dimension].most == 1 ? 8U << dimension : 0;
    }
    wanted = (sharesBlock() ? ofThread : ofBlock) & ~fixed;
  }

  Separation run() {
    if (question.relation == Relation::OtherGpu)
      return Separation::None;
    if (sharesBlock() && keepToColumns())
      return Separation::Proven;
    const auto &[first, second] = question.sides;
    Strided a = split(first.offset);
    Strided b = split(second.offset);
    if (isOneNumber(a, b)) {
      Coordinates proven = 0;
      for (TermId digit : equalDigits(a, b, first.size, second.size))
        proven |= isLaunchRegister(terms[digit].op) ? coordinatesOf(digit) : 0;
      if ((wanted & ~proven) == 0)
        return Separation::Proven;
    }
    presumes = true;
    std::set<TermId> digits = equalDigits(a, b, first.size, second.size);
    if ((wanted & ~coordinatesOf(digits)) != 0)
      return Separation::None;
    return isShifted(a, b) ? Separation::Doubtful : Separation::Presumed;
  }

private:
  bool sharesBlock() const { return question.relation <= Relation::SameBlock; }

  /// Whether both offsets are a thread's index and whole blocks from one start, as in a loop that
  /// strides by the block or the grid. That holds for a block of any size.
  bool keepToColumns() {
    Monomial thread{terms.make(Op::ThreadIndex, 0)};
    auto unit = question.sides[0].offset.find(thread);
    if (wanted != 1 || unit == question.sides[0].offset.end() || unit->second <= 0)
      return false;
    auto startOf = [&](Polynomial offset) {
      std::erase_if(offset, [&](const auto &summand) {
        return summand.second % unit->second == 0 &&
               llvm::is_contained(summand.first, terms.make(Op::BlockSize, 0));
      });
      return offset;
    };
    Polynomial start = startOf(question.sides[0].offset);
    return unit->second >= std::max(question.sides[0].size, question.sides[1].size) &&
           start == startOf(question.sides[1].offset) && start.erase(thread) > 0 &&
           llvm::none_of(start.atoms(), [&](TermId atom) {
             return values.has(atom, Divergent | ByIteration | ByMemory);
           });
  }

  bool isTicket(TermId atom) const {
    const Event *read = accessOf(graph, atom);
    return read && (read->rmw == RmwKind::Add || read->rmw == RmwKind::Wrap);
  }

  /// What a block looks up for itself, or is handed by its leader.
  bool isBlocksOwn(TermId atom) {
    Term term = terms[atom];
    if (term.op == Op::Spread)
      return (coordinatesOf(forms.polynomialOf(term.a)) & ofBlock) != 0;
    return !isComputed(term.op) && !isLaunchRegister(term.op) && values.has(atom, ByBlock) &&
           !values.has(atom, Divergent) && term.op != Op::Distance;
  }

  bool isStride(TermId atom) {
    if (values.has(atom, ByThreadIndex | ByIteration) ||
        (values.has(atom, ByMemory) && values.has(atom, Divergent)))
      return false;
    return sharesBlock() || !(values.has(atom, ByBlock) || isBlocksOwn(atom));
  }

  Strided split(const Polynomial &offset) {
    Strided sum;
    for (auto [monomial, coefficient] : offset) {
      Monomial stride;
      Monomial varying;
      for (TermId atom : monomial) {
        Term term = terms[atom];
        Extent extent =
            isLaunchRegister(term.op) ? question.shape.extentOf(term) : Extent{2, false};
        bool isSize = term.op == Op::BlockSize || term.op == Op::GridSize;
        if (isSize ? extent.isExact : extent.most == 1)
          coefficient = *fold(Op::Multiply, {}, coefficient, isSize ? extent.most : 0);
        else
          (isStride(atom) ? stride : varying).push_back(atom);
      }
      sum[stride].add(varying, coefficient);
    }
    return sum;
  }

  /// Whether all that differs between the two is counted in bytes, with nothing left to presume.
  bool isOneNumber(Strided &a, Strided &b) {
    auto cancels = [&](const Monomial &stride) {
      return stride.empty() || (a[stride].isConstant() && a[stride] == b[stride] &&
                                llvm::none_of(stride, [&](TermId atom) {
                                  return values.has(atom, Divergent | ByMemory);
                                }));
    };
    return llvm::all_of(llvm::make_first_range(Strided(a)), cancels) &&
           llvm::all_of(llvm::make_first_range(Strided(b)), cancels);
  }

  /// What is not known is presumed as small as it is likely to be.
  Range valuesOf(const Monomial &monomial) const {
    auto ofLeaf = [&](const Term &leaf) {
      Extent extent = question.shape.extentOf(isLaunchRegister(leaf.op) ? leaf : Term());
      if (leaf.op == Op::ThreadIndex || leaf.op == Op::BlockIndex)
        return below(extent.isLaunched || !presumes
                         ? extent.most
                         : std::min(extent.most, leaf.op == Op::ThreadIndex ? warpSize : 2));
      if (isLaunchRegister(leaf.op) && extent.isExact)
        return exactly(extent.most);
      return presumes ? below(2).add(exactly(isLaunchRegister(leaf.op) ? 1 : 0)) : anyValue();
    };
    Range product = exactly(1);
    for (TermId atom : monomial)
      product = product.multiply(rangeOf(terms, atom, ofLeaf));
    return product;
  }

  /// Whether nothing lower can carry into a digit, and it into nothing higher.
  bool isDigit(const Monomial &digit, const Polynomial &a, const Polynomial &b, int64_t borrowed,
               int64_t firstSize, int64_t secondSize) const {
    if (!llvm::isInt<48>(a.at(digit)))
      return false;
    int64_t unit = std::abs(a.at(digit));
    Range lower = exactly(a.constant()).sub(exactly(b.constant())).sub(exactly(borrowed * unit));
    int64_t higher = 0;
    for (const Polynomial *side : {&a, &b}) {
      for (const auto &[monomial, coefficient] : *side) {
        if (monomial.empty() || monomial == digit)
          continue;
        if (-unit < coefficient && coefficient < unit)
          lower = lower.add(
              valuesOf(monomial).multiply(exactly(side == &a ? coefficient : -coefficient)));
        else if (coefficient % unit == 0 && llvm::isInt<48>(coefficient) &&
                 std::abs(coefficient) > unit)
          higher = std::gcd(higher, coefficient);
        else
          return false;
      }
    }
    return lower.getSignedMin().sge(secondSize - unit) &&
           lower.getSignedMax().sle(unit - firstSize) &&
           (higher == 0 || !valuesOf(digit).isSizeLargerThan(higher / unit));
  }

  /// An offset that counts down from the start of the next slice belongs to this one.
  static int64_t borrows(const Polynomial &bytes) {
    return !bytes.isConstant() && bytes.constant() < 0 &&
                   llvm::all_of(
                       llvm::make_second_range(bytes), [](int64_t c) { return c < 0; })
               ? 1
               : 0;
  }

  /// The atoms that must be equal for the accesses to meet.
  std::set<TermId> equalDigits(Strided a, Strided b, int64_t firstSize, int64_t secondSize) {
    std::set<TermId> digits;
    int64_t borrowed = borrows(a[{}]) - borrows(b[{}]);
    for (const auto &[stride, sum] : a) {
      const Polynomial &other = b[stride];
      for (const auto &[monomial, coefficient] : sum) {
        auto match = other.find(monomial);
        if (monomial.size() != 1 || match == other.end() || match->second != coefficient)
          continue;
        bool isStart = presumes && (isTicket(monomial[0]) || isBlocksOwn(monomial[0]));
        if (isStart || (stride.empty() ? isDigit(monomial, sum, other, 0, firstSize, secondSize)
                                       : isDigit(monomial, sum, other, borrowed, 1, 1)))
          digits.insert(monomial[0]);
      }
    }
    return digits;
  }

  /// Those that two threads agree on if they agree on a number.
  Coordinates coordinatesOf(const Polynomial &number) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > limits::summands)
      return 0;
    Strided parts = split(number);
    return coordinatesOf(equalDigits(parts, parts, 1, 1));
  }

  Coordinates coordinatesOf(const std::set<TermId> &digits) {
    Coordinates all = 0;
    for (TermId digit : digits) {
      all |= coordinatesOf(digit);
      for (TermId other : digits)
        if (isQuotientAndRest(terms[digit], terms[other]))
          all |= coordinatesOf(forms.polynomialOf(terms[digit].a));
    }
    return all;
  }

  /// Nothing if it is no constant.
  std::optional<int64_t> divisorOf(const Term &term) const {
    std::optional<int64_t> operand = terms.constantOf(term.b);
    if (!operand || *operand < 0 || *operand > INT32_MAX)
      return std::nullopt;
    if (term.op == Op::ShiftRight)
      return int64_t{1} << std::min<int64_t>(*operand, 62);
    return term.op == Op::BitAnd ? *operand + 1 : *operand;
  }

  bool isQuotientAndRest(const Term &quotient, const Term &rest) const {
    return (quotient.op == Op::Divide || quotient.op == Op::ShiftRight) &&
           (rest.op == Op::Remainder || rest.op == Op::BitAnd) && quotient.a == rest.a &&
           (divisorOf(quotient) ? divisorOf(quotient) == divisorOf(rest)
                                : quotient.op == Op::Divide && quotient.b == rest.b);
  }

  Coordinates coordinatesOf(TermId atom) {
    Term term = terms[atom];
    if (term.op == Op::ThreadIndex || term.op == Op::BlockIndex)
      return (term.value == allDimensions ? ofThread : 1U << term.value)
             << (term.op == Op::BlockIndex ? 3 : 0);
    if (isTicket(atom))
      return ofThread | (locations.of(*accessOf(graph, atom)).isShared() ? 0 : ofBlock);
    if (isBlocksOwn(atom))
      return ofBlock;
    if (term.op == Op::Truncate)
      return coordinatesOf(forms.polynomialOf(term.a));
    if (term.op == Op::Select)
      return coordinatesOf(forms.polynomialOf(term.b)) | coordinatesOf(forms.polynomialOf(term.c));
    // A block holds whole warps, so a warp's number in the grid tells its block.
    if ((term.op == Op::Divide || term.op == Op::ShiftRight) && divisorOf(term) > 0 &&
        warpSize % *divisorOf(term) == 0 && values.has(term.a, ByThreadIndex))
      return coordinatesOf(forms.polynomialOf(term.a)) & ofBlock;
    return 0;
  }

  /// By stride and by what varies. Two loops over one slice are alike, whichever iteration each is
  /// in.
  std::map<std::pair<Monomial, Monomial>, int64_t> summandsOf(const Strided &offset) {
    Monomial anyIteration{terms.make(Op::Iteration, -1)};
    std::map<std::pair<Monomial, Monomial>, int64_t> all;
    for (const auto &[stride, sum] : offset)
      for (const auto &[monomial, coefficient] : sum) {
        bool counts = monomial.size() == 1 && terms[monomial[0]].op == Op::Iteration;
        all[{stride, counts ? anyIteration : monomial}] = coefficient;
      }
    return all;
  }

  /// Whether one offset is the other and something more, which may lead into the next slice.
  bool isShifted(const Strided &a, const Strided &b) {
    std::array sides{summandsOf(a), summandsOf(b)};
    std::array<bool, 2> hasOwnSweep{};
    bool sharesSweep = false;
    bool sharesStart = false;
    bool goesBack = false;
    bool skipsStride = false;
    for (unsigned side : {0, 1}) {
      bool stepsBack = false;
      bool startsAhead = false;
      for (const auto &[key, coefficient] : sides[side]) {
        const auto &[stride, varying] = key;
        auto match = sides[1 - side].find(key);
        bool isCommon = match != sides[1 - side].end() && match->second == coefficient;
        if (varying.empty()) {
          skipsStride |= !isCommon && !stride.empty();
          stepsBack |= !isCommon && stride.empty() && coefficient < 0;
          startsAhead |= !stride.empty() && coefficient > 0;
        } else if (isCommon) {
          sharesSweep |= varying.size() > 1 || (coordinatesOf(varying[0]) & wanted) == 0;
          sharesStart |= isTicket(varying[0]) || isBlocksOwn(varying[0]);
        } else {
          hasOwnSweep[side] = true;
          goesBack |= coefficient < 0;
        }
      }
      // As in `p[block * n - 1]`, and not in `p[block * n + n - 1]` or `p[block * n + i - 1]`.
      goesBack |= stepsBack && !startsAhead && !hasOwnSweep[side];
    }
    if (sides[0] == sides[1] || (hasOwnSweep[0] && hasOwnSweep[1]))
      return sides[0] != sides[1] && goesBack;
    return sharesSweep || goesBack ||
           (!hasOwnSweep[0] && !hasOwnSweep[1] && (sharesStart || skipsStride));
  }

  const Question &question;
  EventGraph &graph;
  Terms &terms;
  Values &values;
  ClosedForms &forms;
  Locations &locations;
  Coordinates fixed = 0;
  Coordinates wanted = 0;
  bool presumes = false;
  unsigned depth = 0;
};

} // namespace

Separation separateSlices(const Question &question, EventGraph &graph, Values &values,
                          ClosedForms &forms, Locations &locations) {
  return Slicer(question, graph, values, forms, locations).run();
}

} // namespace fencelint::analysis
