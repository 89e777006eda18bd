// The types that the matrix's rows name.
#pragma once

#include "Matrix.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace fencelint::integration {

enum class SmallEnum : short {};
enum PlainEnum : unsigned {};

struct Pointee {
  char bytes[pointeeSize];
};

/// Declares less alignment than an atomic access needs. The cells are aligned all the same.
template <int Size> struct Bytes {
  unsigned char bytes[Size];
};

struct Padded {
  unsigned char tag;
  unsigned short count;
};

} // namespace fencelint::integration
