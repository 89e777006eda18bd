// Performs the matrix's steps with the library. The same source runs on a GPU and on CPU threads.
#pragma once

#include "Target.h"
#include "Types.h"

#include <cstring>
#include <type_traits>

namespace fencelint::integration {

template <class T> __host__ __device__ T fromBits(Bits bits) {
  T value;
  memcpy(static_cast<void *>(&value), &bits, sizeof(T));
  return value;
}

template <class T> __host__ __device__ Bits toBits(const T &value) {
  Bits bits = 0;
  memcpy(&bits, static_cast<const void *>(&value), sizeof(T));
  return bits;
}

template <class Object, class Scope> using Members = scoped::atomic_ref<Object, Scope>;

/// The free functions, in the shape of atomic_ref.
template <class Object, class Scope> class Functions {
public:
  __host__ __device__ Functions(Object &object, Scope) : pointer(&object) {}

#define FENCELINT_FORWARD(member, function)                                                        \
  template <class... Arguments> __host__ __device__ auto member(Arguments... arguments) const {    \
    return scoped::function(pointer, arguments..., Scope());                                       \
  }
  FENCELINT_FORWARD(load, atomic_load)
  FENCELINT_FORWARD(store, atomic_store)
  FENCELINT_FORWARD(exchange, atomic_exchange)
  FENCELINT_FORWARD(fetch_update, atomic_update)
  FENCELINT_FORWARD(compare_and_swap, atomic_cas)
  FENCELINT_FORWARD(fetch_add, atomic_add)
  FENCELINT_FORWARD(fetch_sub, atomic_sub)
  FENCELINT_FORWARD(fetch_min, atomic_min)
  FENCELINT_FORWARD(fetch_max, atomic_max)
  FENCELINT_FORWARD(fetch_and, atomic_and)
  FENCELINT_FORWARD(fetch_or, atomic_or)
  FENCELINT_FORWARD(fetch_xor, atomic_xor)
  FENCELINT_FORWARD(fetch_inc, atomic_inc)
  FENCELINT_FORWARD(fetch_dec, atomic_dec)
#undef FENCELINT_FORWARD

private:
  Object *pointer;
};

template <class Object, Kind ElementKind, unsigned Elements, template <class, class> class Spelling,
          class RowScope, class Order>
class Row {
public:
  using Scope = RowScope;

  /// Performs the steps `first`, `first + stride` and so on.
  static __host__ __device__ FENCELINT_INLINE void perform(void *cells, Step *steps, unsigned count,
                                                           unsigned first, unsigned stride) {
    FENCELINT_NO_UNROLL
    for (unsigned i = first; i < count; i += stride) {
      Object &object = static_cast<Object *>(cells)[steps[i].cell];
      if constexpr (has(Operation::load))
        access(object, steps[i]);
      calculate(object, steps[i]);
    }
  }

private:
  using T = std::remove_volatile_t<Object>;

  static __host__ __device__ constexpr bool has(Operation operation) {
    return Layout{ElementKind, sizeof(T), Elements, sizeof(T) <= widestAccess}.has(operation);
  }

  static __host__ __device__ FENCELINT_INLINE void access(Object &object, Step &step) {
    const Spelling<Object, Scope> atomic(object, Scope());
    const Members<Object, Scope> members(object, Scope());
    const Bits mask = step.operand;
    const auto flip = [mask](T value) { return fromBits<T>(toBits(value) ^ mask); };
    const T operand = fromBits<T>(step.operand);
    T expected = fromBits<T>(step.expected);

    switch (step.operation) {
    case Operation::load:
      step.old = toBits(atomic.load(LoadOrder<Order>()));
      break;
    case Operation::store:
      atomic.store(operand, StoreOrder<Order>());
      break;
    case Operation::exchange:
      step.old = toBits(atomic.exchange(operand, Order()));
      break;
    case Operation::update:
      step.old = toBits(atomic.fetch_update(flip, Order()));
      break;
    case Operation::retry:
      // The first guess is usually wrong, so this ends only if a failure updates `expected`.
      FENCELINT_NO_UNROLL
      for (unsigned attempt = 0; attempt < patience && !step.succeeded; ++attempt)
        step.succeeded =
            members.compare_exchange_weak(expected, flip(expected), Order(), LoadOrder<Order>());
      step.old = toBits(expected);
      break;
    case Operation::compareAndSwap:
      step.old = toBits(atomic.compare_and_swap(expected, operand, Order()));
      break;
    case Operation::compareExchange:
      step.succeeded = members.compare_exchange_strong(expected, operand, Order());
      step.old = toBits(expected);
      break;
    default:
      break;
    }
  }

  static __host__ __device__ auto addend(Bits operand) {
    if constexpr (ElementKind == Kind::pointer)
      return ptrdiff_t{fromBits<int>(operand)};
    else
      return fromBits<T>(operand);
  }

  static __host__ __device__ FENCELINT_INLINE void calculate(Object &object, Step &step) {
    [[maybe_unused]] const Spelling<Object, Scope> atomic(object, Scope());
#define FENCELINT_CASE(name, member, convert)                                                      \
  if constexpr (has(Operation::name))                                                              \
    if (step.operation == Operation::name)                                                         \
  step.old = toBits(atomic.member(convert(step.operand), Order()))
    FENCELINT_CASE(add, fetch_add, addend);
    FENCELINT_CASE(sub, fetch_sub, addend);
    FENCELINT_CASE(min, fetch_min, fromBits<T>);
    FENCELINT_CASE(max, fetch_max, fromBits<T>);
    FENCELINT_CASE(bitAnd, fetch_and, fromBits<T>);
    FENCELINT_CASE(bitOr, fetch_or, fromBits<T>);
    FENCELINT_CASE(bitXor, fetch_xor, fromBits<T>);
    FENCELINT_CASE(inc, fetch_inc, fromBits<T>);
    FENCELINT_CASE(dec, fetch_dec, fromBits<T>);
#undef FENCELINT_CASE
  }
};

} // namespace fencelint::integration

#define FENCELINT_ROW(Object, kind, elements, Spelling, scope, order)                              \
  Row<Object, Kind::kind, elements, Spelling, scopes::scope, scoped::order##_order>
