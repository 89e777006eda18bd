// PTX loads and stores.

#ifndef _SCOPED_DETAIL_CUDA_LOAD_STORE_H
#define _SCOPED_DETAIL_CUDA_LOAD_STORE_H

#include "fence.h"

// Inline PTX hides the address space from the compiler, so the instruction has to name it. The
// tests fold away wherever the compiler knows the space.
#define _SCOPED_IN_ITS_SPACE(_Instruction, _Qualifiers)                                            \
  if (::__isShared(__detail::__probe(__address)))                                                  \
    _Instruction(_Qualifiers ".shared", ::__cvta_generic_to_shared(__address));                    \
  else if (::__isGlobal(__detail::__probe(__address)))                                             \
    _Instruction(_Qualifiers ".global", ::__cvta_generic_to_global(__address));                    \
  else                                                                                             \
    _Instruction(_Qualifiers, __address)

// `ld` and `st` take a register that is wider than the access, so one text serves every size.
#define _SCOPED_LD(_Qualifiers, _Address)                                                          \
  asm volatile("ld" _Qualifiers ".b%2 %0, [%1];"                                                   \
               : "=l"(__loaded)                                                                    \
               : "l"(_Address), "n"(8 * sizeof(_Word))                                             \
               : "memory")
#define _SCOPED_ST(_Qualifiers, _Address)                                                          \
  asm volatile("st" _Qualifiers ".b%2 [%0], %1;" ::"l"(_Address), "l"(__stored),                   \
               "n"(8 * sizeof(_Word))                                                              \
               : "memory")
#define _SCOPED_LD128(_Qualifiers, _Address)                                                       \
  asm volatile("{ .reg .b128 loaded;\n\tld" _Qualifiers ".b128 loaded, [%2];\n\t"                  \
               "mov.b128 {%0, %1}, loaded; }"                                                      \
               : "=l"(__loaded.__low), "=l"(__loaded.__high)                                       \
               : "l"(_Address)                                                                     \
               : "memory")
#define _SCOPED_ST128(_Qualifiers, _Address)                                                       \
  asm volatile("{ .reg .b128 stored; mov.b128 stored, {%1, %2};\n\t"                               \
               "st" _Qualifiers ".b128 [%0], stored; }" ::"l"(_Address),                           \
               "l"(__stored.__low), "l"(__stored.__high)                                           \
               : "memory")

#define _SCOPED_LOAD(_Order, _Scope, _Qualifiers)                                                  \
  template <class _Word> _SCOPED_DEVICE _Word __load(_Order, _Scope, _Word *__address) {           \
    unsigned long long __loaded;                                                                   \
    _SCOPED_IN_ITS_SPACE(_SCOPED_LD, _Qualifiers);                                                 \
    return static_cast<_Word>(__loaded);                                                           \
  }
#define _SCOPED_STORE(_Order, _Scope, _Qualifiers)                                                 \
  template <class _Word>                                                                           \
  _SCOPED_DEVICE void __store(_Order, _Scope, _Word *__address, _Word __desired) {                 \
    const unsigned long long __stored = __desired;                                                 \
    _SCOPED_IN_ITS_SPACE(_SCOPED_ST, _Qualifiers);                                                 \
  }
#define _SCOPED_LOAD128(_Order, _Scope, _Qualifiers)                                               \
  template <class = void> _SCOPED_DEVICE __word128 __load(_Order, _Scope, __word128 *__address) {  \
    __word128 __loaded;                                                                            \
    _SCOPED_IN_ITS_SPACE(_SCOPED_LD128, _Qualifiers);                                              \
    return __loaded;                                                                               \
  }
#define _SCOPED_STORE128(_Order, _Scope, _Qualifiers)                                              \
  template <class = void>                                                                          \
  _SCOPED_DEVICE void __store(_Order, _Scope, __word128 *__address, __word128 __stored) {          \
    _SCOPED_IN_ITS_SPACE(_SCOPED_ST128, _Qualifiers);                                              \
  }
#define _SCOPED_EACH_SCOPE(_Define, _Order, _Qualifier)                                            \
  _Define(_Order, block_scope, _Qualifier ".cta")                                                  \
      _Define(_Order, cluster_scope, _Qualifier ".cluster")                                        \
          _Define(_Order, device_scope, _Qualifier ".gpu")                                         \
              _Define(_Order, system_scope, _Qualifier ".sys")
#define _SCOPED_EACH_ORDER(_Load, _Store)                                                          \
  _SCOPED_EACH_SCOPE(_Load, relaxed_order, ".relaxed")                                             \
  _SCOPED_EACH_SCOPE(_Load, acquire_order, ".acquire")                                             \
  _SCOPED_EACH_SCOPE(_Store, relaxed_order, ".relaxed")                                            \
  _SCOPED_EACH_SCOPE(_Store, release_order, ".release")

namespace scoped {
namespace __detail {

#if _SCOPED_HAS_16_BYTES
_SCOPED_EACH_ORDER(_SCOPED_LOAD128, _SCOPED_STORE128)
#endif

#if _SCOPED_ARCH >= 700

_SCOPED_EACH_ORDER(_SCOPED_LOAD, _SCOPED_STORE)

#else

// These targets have no order qualifiers. A volatile access is relaxed, at system scope.
struct __any_scope {
  template <class _Scope> _SCOPED_DEVICE __any_scope(_Scope) {}
};
_SCOPED_LOAD(relaxed_order, __any_scope, ".volatile")
_SCOPED_STORE(relaxed_order, __any_scope, ".volatile")

template <class _Scope, class _Word>
_SCOPED_DEVICE _Word __load(acquire_order, _Scope __scope, _Word *__address) {
  const _Word __loaded = __detail::__load(relaxed, __scope, __address);
  __detail::__fence(acquire, __scope);
  return __loaded;
}
template <class _Scope, class _Word>
_SCOPED_DEVICE void __store(release_order, _Scope __scope, _Word *__address, _Word __desired) {
  __detail::__fence(release, __scope);
  __detail::__store(relaxed, __scope, __address, __desired);
}

#endif

template <class _Scope, class _Word>
_SCOPED_DEVICE _Word __load(seq_cst_order, _Scope __scope, _Word *__address) {
  __detail::__fence(seq_cst, __scope);
  return __detail::__load(acquire, __scope, __address);
}

// Lustig et al. follow the fence with `st.release`. The fence already releases all that precedes
// the store, so a relaxed one allows the same executions and saves a second memory barrier.
template <class _Scope, class _Word>
_SCOPED_DEVICE void __store(seq_cst_order, _Scope __scope, _Word *__address, _Word __desired) {
  __detail::__fence(seq_cst, __scope);
  __detail::__store(relaxed, __scope, __address, __desired);
}

} // namespace __detail
} // namespace scoped

#undef _SCOPED_EACH_ORDER
#undef _SCOPED_EACH_SCOPE
#undef _SCOPED_STORE128
#undef _SCOPED_LOAD128
#undef _SCOPED_STORE
#undef _SCOPED_LOAD
#undef _SCOPED_ST128
#undef _SCOPED_LD128
#undef _SCOPED_ST
#undef _SCOPED_LD
#undef _SCOPED_IN_ITS_SPACE

#endif
