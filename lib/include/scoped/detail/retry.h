// Compare-and-swap loops, and words narrower than the target can swap. Every loop compares bits,
// so a NaN cannot hang it.

#ifndef _SCOPED_DETAIL_RETRY_H
#define _SCOPED_DETAIL_RETRY_H

#include "backend.h"

namespace scoped {
namespace __detail {

template <class _Word, bool _Narrow = (sizeof(_Word) < __smallest_cas)> struct __swapper {
  template <class _Order, class _Scope>
  static _SCOPED_INLINE _Word __swap(_Order __order, _Scope __scope, _Word *__address,
                                     _Word __expected, _Word __desired) {
    return __detail::__cas(__order, __scope, __address, __expected, __desired);
  }

  /// Stores `__change(old)` and returns `old`.
  template <class _Order, class _Scope, class _Change>
  static _SCOPED_INLINE _Word __update(_Order __order, _Scope __scope, _Word *__address,
                                       const _Change &__change) {
    _Word __seen = __detail::__load(relaxed, __scope, __address), __guess;
    do {
      __guess = __seen;
      __seen = __detail::__cas(__order, __scope, __address, __guess, __change(__guess));
    } while (!(__seen == __guess));
    return __seen;
  }
};

/// Swaps the smallest aligned word around the object, and keeps the other bytes as they are.
template <class _Word> struct __swapper<_Word, true> {
  using _Outer = typename __word_of_size<__smallest_cas>::__type;

  struct __field {
    _Outer *__outer;
    unsigned __shift;

    _SCOPED_INLINE explicit __field(_Word *__address) {
      // Stepping back from the pointer, unlike masking it, keeps its address space known.
      const unsigned __offset =
          static_cast<unsigned>(reinterpret_cast<__word<_Word *>>(__address)) % sizeof(_Outer);
      __outer = __detail::__pointer_as<_Outer>(__detail::__pointer_as<char>(__address) - __offset);
      __shift = 8 * __offset;
    }
    _SCOPED_INLINE _Word __part_of(_Outer __whole) const {
      return static_cast<_Word>(__whole >> __shift);
    }
    _SCOPED_INLINE _Outer __replaced(_Outer __whole, _Word __part) const {
      return static_cast<_Outer>(__whole ^ static_cast<unsigned>(__part_of(__whole) ^ __part)
                                               << __shift);
    }
  };

  template <class _Change> struct __field_change {
    __field __place;
    const _Change &__change;

    _SCOPED_INLINE _Outer operator()(_Outer __whole) const {
      return __place.__replaced(__whole, __change(__place.__part_of(__whole)));
    }
  };

  template <class _Order, class _Scope>
  static _SCOPED_INLINE _Word __swap(_Order __order, _Scope __scope, _Word *__address,
                                     _Word __expected, _Word __desired) {
    const __field __place(__address);
    _Outer __seen = __detail::__load(relaxed, __scope, __place.__outer);
    while (__place.__part_of(__seen) == __expected) {
      const _Outer __guess = __seen;
      __seen = __detail::__cas(__order, __scope, __place.__outer, __guess,
                               __place.__replaced(__guess, __desired));
      if (__seen == __guess)
        break;
    }
    return __place.__part_of(__seen);
  }

  template <class _Order, class _Scope, class _Change>
  static _SCOPED_INLINE _Word __update(_Order __order, _Scope __scope, _Word *__address,
                                       const _Change &__change) {
    const __field __place(__address);
    return __place.__part_of(__swapper<_Outer>::__update(
        __order, __scope, __place.__outer, __field_change<_Change>{__place, __change}));
  }
};

/// A compare-and-swap that the user asked for. A back end may overload it.
template <class _Order, class _Scope, class _Word>
_SCOPED_INLINE _Word __users_cas(_Order __order, _Scope __scope, _Word *__address, _Word __expected,
                                 _Word __desired) {
  return __swapper<_Word>::__swap(__order, __scope, __address, __expected, __desired);
}

} // namespace __detail
} // namespace scoped

#endif
