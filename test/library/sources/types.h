// The library, and types of a user's own.

#pragma once

#include <scoped/atomic.h>

#ifdef WITH_HALVES // Their headers are slow to parse.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

enum class Level : short { low = -1, high = 1 };
enum Flags : unsigned { none, some };

template <unsigned Size> struct alignas(Size) Bytes {
  unsigned char at[Size];
};
