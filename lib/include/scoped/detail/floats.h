// IEEE floats as bits, which no flush-to-zero or fast-math flag can change.

#ifndef _SCOPED_DETAIL_FLOATS_H
#define _SCOPED_DETAIL_FLOATS_H

#include "numbers.h"

namespace scoped {
namespace __detail {

template <class _Float> struct __format {
  using _Bits = unsigned long long;

  static constexpr int __fraction_bits = __sort<_Float>::__fraction_bits;
  static constexpr _Bits __unit = 1ULL << __fraction_bits;
  static constexpr _Bits __sign = 1ULL << (8 * sizeof(_Float) - 1);
  static constexpr _Bits __infinity = __sign - __unit;
  static constexpr int __bias = static_cast<int>(__infinity >> __fraction_bits >> 1);

  static _SCOPED_INLINE bool __is_nan(__word<_Float> __x) {
    return static_cast<__word<_Float>>(__x & (__sign - 1)) >
           static_cast<__word<_Float>>(__infinity);
  }
  static _SCOPED_INLINE int __exponent(_Bits __x) {
    return static_cast<int>((__x & __infinity) >> __fraction_bits);
  }
};

/// The value of a 16-bit float, exactly.
template <class _Float> _SCOPED_INLINE double __widen(unsigned short __x) {
  using _From = __format<_Float>;
  using _To = __format<double>;
  const int __exponent = _From::__exponent(__x);
  const unsigned long long __fraction = __x & (_From::__unit - 1);
  const unsigned long long __sign = (__x & _From::__sign) << 48;
  if ((__x & _From::__infinity) == _From::__infinity)
    return __detail::__cast_bits<double>(__sign | _To::__infinity | __fraction << 42);
  const int __power = (__exponent ? __exponent : 1) - _From::__bias - _From::__fraction_bits;
  const double __last_place = __detail::__cast_bits<double>(
      __sign | static_cast<unsigned long long>(__power + _To::__bias) << _To::__fraction_bits);
  return __last_place * static_cast<unsigned>(__exponent ? _From::__unit + __fraction : __fraction);
}

/// The nearest 16-bit float; a tie goes to the even one.
template <class _Float> _SCOPED_INLINE unsigned short __round(double __number) {
  using _From = __format<double>;
  using _To = __format<_Float>;
  const unsigned long long __x = __detail::__bits(__number);
  if (_From::__is_nan(__x))
    return 0x7fff;
  const int __exponent = _From::__exponent(__x) - _From::__bias + _To::__bias;
  const int __dropped =
      _From::__fraction_bits - _To::__fraction_bits + (__exponent < 1 ? 1 - __exponent : 0);
  unsigned long long __magnitude = 0;
  if (__dropped < 64) {
    const unsigned long long __digits = _From::__unit | (__x & (_From::__unit - 1));
    const unsigned long long __odd = __digits >> __dropped & 1;
    // The leading digit, and a carry out of the fraction, each add one to the exponent.
    __magnitude = (__digits + (1ULL << (__dropped - 1)) - 1 + __odd) >> __dropped;
    if (__exponent > 1)
      __magnitude += static_cast<unsigned long long>(__exponent - 1) << _To::__fraction_bits;
  }
  if (__magnitude > _To::__infinity)
    __magnitude = _To::__infinity;
  return static_cast<unsigned short>((__x & _From::__sign) >> 48 | __magnitude);
}

// A double has over twice the digits, so rounding twice gives the same sum as rounding once.
template <class _Float>
_SCOPED_INLINE unsigned short __float_sum(unsigned short __a, unsigned short __b) {
  return __detail::__round<_Float>(__detail::__widen<_Float>(__a) + __detail::__widen<_Float>(__b));
}
template <class _Float, class _Word>
_SCOPED_INLINE __only<_Word, unsigned, unsigned long long> __float_sum(_Word __a, _Word __b) {
  return __detail::__bits(__detail::__cast_bits<_Float>(__a) + __detail::__cast_bits<_Float>(__b));
}

} // namespace __detail
} // namespace scoped

#endif
