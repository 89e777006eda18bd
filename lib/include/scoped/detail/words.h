// The unsigned words that hold an object's bits. Back ends load, store and compare only these.

#ifndef _SCOPED_DETAIL_WORDS_H
#define _SCOPED_DETAIL_WORDS_H

#include "traits.h"

#if _SCOPED_CUDA_SOURCE
#define _SCOPED_MEMCPY ::memcpy
#elif defined(__GNUC__) || defined(__clang__)
#define _SCOPED_MEMCPY __builtin_memcpy
#else
#include <string.h>
#define _SCOPED_MEMCPY ::memcpy
#endif

namespace scoped {
namespace __detail {

struct alignas(16) __word128 {
  unsigned long long __low, __high;

  _SCOPED_INLINE bool operator==(const __word128 &__other) const {
    return __low == __other.__low && __high == __other.__high;
  }
};

template <unsigned _Size> struct __word_of_size : __just<__word128> {};
template <> struct __word_of_size<1> : __just<unsigned char> {};
template <> struct __word_of_size<2> : __just<unsigned short> {};
template <> struct __word_of_size<4> : __just<unsigned> {};
template <> struct __word_of_size<8> : __just<unsigned long long> {};

template <class _Tp> using __word = typename __word_of_size<sizeof(_Tp)>::__type;

/// Unlike an assignment, this copies padding too.
template <class _To, class _From> _SCOPED_INLINE void __copy_bits(_To &__to, const _From &__from) {
  _SCOPED_MEMCPY(static_cast<void *>(__builtin_addressof(__to)), __builtin_addressof(__from),
                 sizeof(_To));
}

template <class _To, class _From> struct __bit_cast {
  static _SCOPED_INLINE _To __apply(const _From &__from) {
    // The union spares `_To` a default constructor.
    union _Storage {
      _To __to;
      _SCOPED_INLINE _Storage() {}
    } __storage;
    __detail::__copy_bits(__storage.__to, __from);
    return __storage.__to;
  }
};
template <class _Tp> struct __bit_cast<_Tp, _Tp> {
  static _SCOPED_INLINE _Tp __apply(const _Tp &__from) { return __from; }
};

template <class _To, class _From> _SCOPED_INLINE _To __cast_bits(const _From &__from) {
  return __bit_cast<_To, _From>::__apply(__from);
}

template <class _Tp> _SCOPED_INLINE __word<_Tp> __bits(const _Tp &__object) {
  return __detail::__cast_bits<__word<_Tp>>(__object);
}

/// Not for an operation that has a legacy twin. Once nvcc has inlined a function that returns the
/// address it was given, it allocates registers in the loops around the call differently.
template <class _To, class _From> _SCOPED_INLINE _To *__pointer_as(_From *__address) {
  return static_cast<_To *>(static_cast<void *>(__address));
}

#if _SCOPED_ON_NVIDIA
/// The same address, for asking its space. nvcc 13 crashes when asked about a struct of bytes,
/// unless a step in another unit, which it cannot fold, lies in between.
template <class _Tp> _SCOPED_INLINE const void *__probe(_Tp *__address) {
  unsigned __zero;
  asm("mov.u32 %0, 0;" : "=r"(__zero));
  struct _Unit {
    unsigned __parts[3];
  };
  return __detail::__pointer_as<_Unit>(__address) + __zero;
}
#endif

} // namespace __detail
} // namespace scoped

#undef _SCOPED_MEMCPY

#endif
