// The fence, and the members of atomic_ref as functions of a pointer.

#ifndef _SCOPED_DETAIL_FUNCTIONS_H
#define _SCOPED_DETAIL_FUNCTIONS_H

#include "atomic_ref.h"

namespace scoped {

/// Orders this thread's memory accesses, as seen by the threads in the scope.
template <class _Order = __detail::__omitted, class _Scope = __detail::__omitted>
_SCOPED_INLINE void atomic_thread_fence(_Order = _Order(), _Scope = _Scope()) {
  constexpr bool __allowed =
      __detail::__checked<__detail::__op_fence, int, _Order, _Scope>::__is_valid;
  __detail::__fence(__detail::__if<__allowed, _Order, relaxed_order>(),
                    __detail::__if<__allowed, _Scope, device_scope>());
}

#define _SCOPED_TEMPLATE                                                                           \
  template <class _Tp, class _Order = __detail::__omitted, class _Scope = __detail::__omitted>

#define _SCOPED_FUNCTION(_Name, _Member, _Operand)                                                 \
  _SCOPED_TEMPLATE _SCOPED_INLINE __detail::__value_of<_Tp> _Name(                                 \
      _Tp *__address, typename atomic_ref<_Tp>::_Operand __operand, _Order __order = _Order(),     \
      _Scope = _Scope()) {                                                                         \
    return atomic_ref<_Tp, _Scope>(*__address)._Member(__operand, __order);                        \
  }

_SCOPED_FUNCTION(atomic_exchange, exchange, value_type)
_SCOPED_FUNCTION(atomic_add, fetch_add, difference_type)
_SCOPED_FUNCTION(atomic_sub, fetch_sub, difference_type)
_SCOPED_FUNCTION(atomic_and, fetch_and, value_type)
_SCOPED_FUNCTION(atomic_or, fetch_or, value_type)
_SCOPED_FUNCTION(atomic_xor, fetch_xor, value_type)
_SCOPED_FUNCTION(atomic_min, fetch_min, value_type)
_SCOPED_FUNCTION(atomic_max, fetch_max, value_type)
_SCOPED_FUNCTION(atomic_inc, fetch_inc, value_type)
_SCOPED_FUNCTION(atomic_dec, fetch_dec, value_type)

_SCOPED_TEMPLATE
_SCOPED_INLINE __detail::__value_of<_Tp> atomic_load(_Tp *__address, _Order __order = _Order(),
                                                     _Scope = _Scope()) {
  return atomic_ref<_Tp, _Scope>(*__address).load(__order);
}

_SCOPED_TEMPLATE
_SCOPED_INLINE void atomic_store(_Tp *__address, __detail::__value_of<_Tp> __desired,
                                 _Order __order = _Order(), _Scope = _Scope()) {
  atomic_ref<_Tp, _Scope>(*__address).store(__desired, __order);
}

/// Returns the old value, as atomicCAS does.
_SCOPED_TEMPLATE
_SCOPED_INLINE __detail::__value_of<_Tp> atomic_cas(_Tp *__address,
                                                    __detail::__value_of<_Tp> __expected,
                                                    __detail::__value_of<_Tp> __desired,
                                                    _Order __order = _Order(), _Scope = _Scope()) {
  return atomic_ref<_Tp, _Scope>(*__address).compare_and_swap(__expected, __desired, __order);
}

template <class _Tp, class _Function, class _Order = __detail::__omitted,
          class _Scope = __detail::__omitted>
_SCOPED_INLINE __detail::__value_of<_Tp> atomic_update(_Tp *__address, _Function &&__function,
                                                       _Order __order = _Order(),
                                                       _Scope = _Scope()) {
  return atomic_ref<_Tp, _Scope>(*__address).fetch_update(__function, __order);
}

#undef _SCOPED_FUNCTION
#undef _SCOPED_TEMPLATE

} // namespace scoped

#endif
