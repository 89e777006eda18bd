// The type x operation matrix, as both the code under test and the reference see it.
#pragma once

#include <cuda_runtime_api.h>

namespace fencelint::integration {

/// The bytes of one object, the first in the lowest bits.
using Bits = unsigned __int128;

enum class Operation {
  load,
  store,
  exchange,
  /// fetch_update, flipping the operand's bits.
  update,
  /// The same change, by retrying compare_exchange_weak.
  retry,
  compareAndSwap,
  compareExchange,
  add,
  sub,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
  inc,
  dec,
};

constexpr bool isElementWise(Operation operation) { return operation >= Operation::add; }

/// What an object's elements are.
enum class Kind {
  opaque,
  /// A struct whose second byte is padding.
  padded,
  boolean,
  signedEnum,
  unsignedEnum,
  signedInteger,
  unsignedInteger,
  pointer,
  ieeeFloat,
  brainFloat,
};

/// The size of what the matrix's pointers point to.
constexpr int pointeeSize = 12;

struct Layout {
  Kind kind;
  unsigned size, elements;
  /// Whether the target can access all of the object at once.
  bool accessibleWhole;

  __host__ __device__ constexpr unsigned elementBits() const { return 8 * size / elements; }

  __host__ __device__ constexpr bool isFloat() const {
    return kind == Kind::ieeeFloat || kind == Kind::brainFloat;
  }

  __host__ __device__ constexpr bool has(Operation operation) const {
    const bool isInteger = kind == Kind::signedInteger || kind == Kind::unsignedInteger;
    const bool isOrdered = kind != Kind::opaque && kind != Kind::padded;
    switch (operation) {
    case Operation::add:
    case Operation::sub:
      return isInteger || isFloat() || kind == Kind::pointer;
    case Operation::min:
    case Operation::max:
      return isOrdered;
    case Operation::bitAnd:
    case Operation::bitOr:
    case Operation::bitXor:
      return isOrdered && !isFloat() && kind != Kind::pointer;
    case Operation::inc:
    case Operation::dec:
      return kind == Kind::unsignedInteger;
    case Operation::compareAndSwap:
    case Operation::compareExchange:
      // A copy need not keep its padding, so a single attempt has no one right outcome.
      return accessibleWhole && kind != Kind::padded;
    default:
      return accessibleWhole;
    }
  }
};

/// One operation on one cell of an array, and what came back.
struct Step {
  Bits operand, expected, old;
  Operation operation;
  unsigned cell;
  /// What a compare-exchange returned.
  bool succeeded;
};

/// The most that the array of cells may take up.
constexpr unsigned maxCellBytes = 16384;

} // namespace fencelint::integration

// ROW(name, object type, kind, elements, spelling, scope, order)
// A row for every scope and order of every type would take too long to compile, so the 20 pairs are
// dealt out among the types.
#define FENCELINT_MATRIX(ROW)                                                                      \
  ROW(int8, signed char, signedInteger, 1, Members, device, relaxed)                               \
  ROW(uint8, unsigned char, unsignedInteger, 1, Functions, block, relaxed)                         \
  ROW(volatileUint8, volatile unsigned char, unsignedInteger, 1, Members, system, acq_rel)         \
  ROW(int16, short, signedInteger, 1, Members, cluster, acquire)                                   \
  ROW(uint16, unsigned short, unsignedInteger, 1, Members, device, relaxed)                        \
  ROW(char16, char16_t, unsignedInteger, 1, Functions, system, release)                            \
  ROW(int32, int, signedInteger, 1, Members, device, relaxed)                                      \
  ROW(uint32, unsigned, unsignedInteger, 1, Members, block, acquire)                               \
  ROW(volatileUint32, volatile unsigned, unsignedInteger, 1, Functions, cluster, seq_cst)          \
  ROW(long, long, signedInteger, 1, Functions, device, acquire)                                    \
  ROW(size, size_t, unsignedInteger, 1, Members, system, relaxed)                                  \
  ROW(int64, long long, signedInteger, 1, Members, cluster, relaxed)                               \
  ROW(uint64, unsigned long long, unsignedInteger, 1, Functions, device, seq_cst)                  \
  ROW(bool, bool, boolean, 1, Members, device, release)                                            \
  ROW(enum16, SmallEnum, signedEnum, 1, Members, block, release)                                   \
  ROW(enum32, PlainEnum, unsignedEnum, 1, Functions, system, acquire)                              \
  ROW(pointer, Pointee *, pointer, 1, Members, device, acq_rel)                                    \
  ROW(volatilePointer, const Pointee *volatile, pointer, 1, Functions, block, seq_cst)             \
  ROW(half, __half, ieeeFloat, 1, Members, device, relaxed)                                        \
  ROW(volatileHalf, volatile __half, ieeeFloat, 1, Functions, block, acq_rel)                      \
  ROW(bfloat16, __nv_bfloat16, brainFloat, 1, Members, system, relaxed)                            \
  ROW(float, float, ieeeFloat, 1, Members, device, relaxed)                                        \
  ROW(volatileFloat, volatile float, ieeeFloat, 1, Functions, cluster, release)                    \
  ROW(double, double, ieeeFloat, 1, Members, device, relaxed)                                      \
  ROW(half2, __half2, ieeeFloat, 2, Members, cluster, acq_rel)                                     \
  ROW(bfloat162, __nv_bfloat162, brainFloat, 2, Functions, device, relaxed)                        \
  ROW(float2, float2, ieeeFloat, 2, Members, system, seq_cst)                                      \
  ROW(float4, float4, ieeeFloat, 4, Members, device, relaxed)                                      \
  ROW(double2, double2, ieeeFloat, 2, Functions, block, relaxed)                                   \
  ROW(char2, char2, signedInteger, 2, Members, device, relaxed)                                    \
  ROW(uchar4, uchar4, unsignedInteger, 4, Members, device, relaxed)                                \
  ROW(short4, short4, signedInteger, 4, Members, device, relaxed)                                  \
  ROW(uint2, uint2, unsignedInteger, 2, Functions, device, acq_rel)                                \
  ROW(int4, int4, signedInteger, 4, Members, cluster, relaxed)                                     \
  ROW(ulonglong2, ulonglong2, unsignedInteger, 2, Members, device, relaxed)                        \
  ROW(bytes1, Bytes<1>, opaque, 1, Members, cluster, seq_cst)                                      \
  ROW(bytes2, Bytes<2>, opaque, 1, Members, block, seq_cst)                                        \
  ROW(bytes4, Bytes<4>, opaque, 1, Members, system, acq_rel)                                       \
  ROW(bytes8, volatile Bytes<8>, opaque, 1, Functions, device, acq_rel)                            \
  ROW(bytes16, Bytes<16>, opaque, 1, Members, system, seq_cst)                                     \
  ROW(padded, Padded, padded, 1, Members, device, relaxed)
