// The few type traits that the library needs. Standard headers are slow, and NVRTC has none.

#ifndef _SCOPED_DETAIL_TRAITS_H
#define _SCOPED_DETAIL_TRAITS_H

#include "target.h"

namespace scoped {
namespace __detail {

template <bool _Value> struct __flag {
  static constexpr bool __value = _Value;
};

template <class _Tp, class... _List> struct __one_of : __flag<false> {};
template <class _Tp, class... _Rest> struct __one_of<_Tp, _Tp, _Rest...> : __flag<true> {};
template <class _Tp, class _First, class... _Rest>
struct __one_of<_Tp, _First, _Rest...> : __one_of<_Tp, _Rest...> {};

template <bool _Condition, class _Then, class _Else> struct __select {
  using __type = _Then;
};
template <class _Then, class _Else> struct __select<false, _Then, _Else> {
  using __type = _Else;
};

template <class _Tp> struct __unqualified {
  using __type = _Tp;
};
template <class _Tp> struct __unqualified<const _Tp> : __unqualified<_Tp> {};
template <class _Tp> struct __unqualified<volatile _Tp> : __unqualified<_Tp> {};
template <class _Tp> struct __unqualified<const volatile _Tp> : __unqualified<_Tp> {};

struct alignas(16) __word128 {
  unsigned long long __low, __high;

  _SCOPED_DEVICE bool operator==(__word128 __other) const {
    return __low == __other.__low && __high == __other.__high;
  }
};

template <unsigned _Size> struct __word_of_size {
  using __type = __word128;
};
template <> struct __word_of_size<1> {
  using __type = unsigned char;
};
template <> struct __word_of_size<2> {
  using __type = unsigned short;
};
template <> struct __word_of_size<4> {
  using __type = unsigned;
};
template <> struct __word_of_size<8> {
  using __type = unsigned long long;
};

/// The unsigned type that holds the bits of a `_Tp`.
template <class _Tp> using __word = typename __word_of_size<sizeof(_Tp)>::__type;

template <class _To, class _From> _SCOPED_DEVICE _To __cast_bits(const _From &__from) {
  // The union spares `_To` a default constructor.
  union _Storage {
    _To __to;
    _SCOPED_DEVICE _Storage() {}
  } __storage;
  ::memcpy(static_cast<void *>(__builtin_addressof(__storage.__to)), __builtin_addressof(__from),
           sizeof(_To));
  return __storage.__to;
}

template <class _Tp> _SCOPED_DEVICE __word<_Tp> __bits(const _Tp &__object) {
  return __detail::__cast_bits<__word<_Tp>>(__object);
}

} // namespace __detail
} // namespace scoped

#endif
