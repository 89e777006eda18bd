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

template <class _Tp> struct __just {
  using __type = _Tp;
};

template <bool _Condition, class _Then, class _Else> struct __select : __just<_Then> {};
template <class _Then, class _Else> struct __select<false, _Then, _Else> : __just<_Else> {};
template <bool _Condition, class _Then, class _Else>
using __if = typename __select<_Condition, _Then, _Else>::__type;

template <bool _Condition, class _Tp> struct __enable {};
template <class _Tp> struct __enable<true, _Tp> : __just<_Tp> {};
/// `_Tp`, in an overload that exists only for the types in the list.
template <class _Tp, class... _List>
using __only = typename __enable<__one_of<_Tp, _List...>::__value, _Tp>::__type;

template <class _Tp> struct __unqualified : __just<_Tp> {};
template <class _Tp> struct __unqualified<const _Tp> : __just<_Tp> {};
template <class _Tp> struct __unqualified<volatile _Tp> : __just<_Tp> {};
template <class _Tp> struct __unqualified<const volatile _Tp> : __just<_Tp> {};
template <class _Tp> struct __unqualified<_Tp *__restrict> : __just<_Tp *> {};
template <class _Tp> struct __unqualified<_Tp *const __restrict> : __just<_Tp *> {};
template <class _Tp> using __value_of = typename __unqualified<_Tp>::__type;

template <class _Tp> struct __read_only : __flag<false> {};
template <class _Tp> struct __read_only<const _Tp> : __flag<true> {};

} // namespace __detail
} // namespace scoped

#endif
