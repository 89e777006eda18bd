#include "Reference.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace fencelint::integration {
namespace {

class FloatFormat {
public:
  explicit FloatFormat(const Layout &layout)
      : width(static_cast<int>(layout.elementBits())), fractionBits(fractionBitsOf(layout)),
        bias((1 << (width - fractionBits - 2)) - 1) {}

  Bits sign() const { return Bits{1} << (width - 1); }
  Bits smallestNormal() const { return Bits{1} << fractionBits; }
  Bits infinity() const { return sign() - smallestNormal(); }
  Bits quietNan() const { return infinity() | smallestNormal() >> 1; }
  Bits magnitude(Bits bits) const { return bits & (sign() - 1); }
  bool isNan(Bits bits) const { return magnitude(bits) > infinity(); }
  Bits flushed(Bits bits) const {
    return magnitude(bits) < smallestNormal() ? bits & sign() : bits;
  }

  double decode(Bits bits) const {
    const double unit = bits & sign() ? -1 : 1;
    if (magnitude(bits) >= infinity())
      return isNan(bits) ? std::nan("") : unit * std::numeric_limits<double>::infinity();
    const int exponent = static_cast<int>(magnitude(bits) >> fractionBits);
    const Bits digits = (bits & (smallestNormal() - 1)) | (exponent ? smallestNormal() : 0);
    return unit *
           std::ldexp(static_cast<double>(digits), std::max(exponent, 1) - bias - fractionBits);
  }

  /// Rounds to nearest even.
  Bits encode(double value) const {
    if (std::isnan(value))
      return quietNan();
    const Bits signBit = std::signbit(value) ? sign() : 0;
    if (std::isinf(value))
      return signBit | infinity();
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const double digits = std::nearbyint(std::ldexp(std::abs(value), fractionBits - exponent));
    // The leading digit carries into the exponent field.
    const Bits bits = (Bits(exponent + bias - 1) << fractionBits) + static_cast<Bits>(digits);
    return signBit | std::min(bits, infinity());
  }

  /// A double has over twice the digits of any narrower format, so rounding twice does no harm.
  Bits sum(Bits a, Bits b) const { return encode(decode(a) + decode(b)); }

  bool less(Bits a, Bits b) const {
    return decode(a) < decode(b) || (a == sign() && b == 0); // -0 < +0
  }

  std::vector<Bits> edgeValues() const {
    const Bits one = encode(1), halfStep = encode(std::ldexp(1, -fractionBits - 1));
    std::vector<Bits> values;
    for (const Bits value :
         {Bits{0}, Bits{1}, smallestNormal() - 1, smallestNormal(), smallestNormal() + 1, halfStep,
          one, one + 1, infinity() - 1, infinity(), infinity() + 1, quietNan()})
      values.insert(values.end(), {value, value | sign()});
    return values;
  }

private:
  static int fractionBitsOf(const Layout &layout) {
    if (layout.elementBits() == 16)
      return layout.kind == Kind::brainFloat ? 7 : 10;
    return layout.elementBits() == 32 ? 23 : 52;
  }

  int width, fractionBits, bias;
};

Bits floatResult(const FloatFormat &format, const Step &step, bool flush) {
  const Bits old = step.old, operand = step.operand;
  if (step.operation == Operation::add || step.operation == Operation::sub) {
    const Bits addend = step.operation == Operation::sub ? operand ^ format.sign() : operand;
    return flush ? format.flushed(format.sum(format.flushed(old), format.flushed(addend)))
                 : format.sum(old, addend);
  }
  if (format.isNan(operand))
    return old;
  const bool replaces =
      step.operation == Operation::min ? format.less(operand, old) : format.less(old, operand);
  return replaces || format.isNan(old) ? operand : old;
}

Bits integerResult(const Layout &layout, const Step &step) {
  const Bits old = step.old, operand = step.operand;
  const Bits addend = layout.kind == Kind::pointer
                          ? static_cast<Bits>(int64_t{pointeeSize} * static_cast<int32_t>(operand))
                          : operand;
  // Flipping the sign bit orders signed numbers as unsigned ones.
  const bool isSigned = layout.kind == Kind::signedInteger || layout.kind == Kind::signedEnum;
  const Bits flip = isSigned ? Bits{1} << (layout.elementBits() - 1) : 0;
  switch (step.operation) {
  case Operation::add:
    return old + addend;
  case Operation::sub:
    return old - addend;
  case Operation::min:
    return std::min(old ^ flip, operand ^ flip) ^ flip;
  case Operation::max:
    return std::max(old ^ flip, operand ^ flip) ^ flip;
  case Operation::bitAnd:
    return old & operand;
  case Operation::bitOr:
    return old | operand;
  case Operation::inc:
    return old >= operand ? 0 : old + 1;
  case Operation::dec:
    return old == 0 || old > operand ? operand : old - 1;
  default:
    return old ^ operand;
  }
}

} // namespace

Bits resultOf(const Layout &layout, const Step &step, bool flushFloats) {
  switch (step.operation) {
  case Operation::load:
    return step.old;
  case Operation::store:
  case Operation::exchange:
    return step.operand;
  case Operation::update:
  case Operation::retry:
    return step.old ^ step.operand;
  case Operation::compareAndSwap:
  case Operation::compareExchange:
    return step.old == step.expected ? step.operand : step.old;
  default:
    if (layout.isFloat())
      return floatResult(FloatFormat(layout), step, flushFloats && layout.elementBits() == 32);
    return integerResult(layout, step) & lowBits(layout.elementBits());
  }
}

bool isNan(const Layout &layout, Bits element) {
  return layout.isFloat() && FloatFormat(layout).isNan(element);
}

std::vector<Bits> edgeValues(const Layout &layout) {
  if (layout.isFloat())
    return FloatFormat(layout).edgeValues();
  if (layout.kind == Kind::boolean)
    return {0, 1};
  const Bits all = lowBits(layout.elementBits()), lowerHalf = lowBits(layout.elementBits() / 2);
  return {0,           1,           2,       lowerHalf, lowerHalf + 1, all / 3, all / 2,
          all / 2 + 1, all / 2 + 2, all - 1, all};
}

} // namespace fencelint::integration
