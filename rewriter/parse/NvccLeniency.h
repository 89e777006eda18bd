#pragma once

#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticSema.h"

namespace fencelint {

/// A constructor for `__shared__` data, such as a `cuda::barrier`; and a call to the other side in
/// a `__host__ __device__` function, which Thrust's algorithms make when a kernel uses them.
inline bool nvccOnlyWarns(const clang::Diagnostic &diagnostic) {
  constexpr unsigned callerArgument = 3;
  return diagnostic.getID() == clang::diag::err_shared_var_init ||
         (diagnostic.getID() == clang::diag::err_ref_bad_target &&
          static_cast<clang::CUDAFunctionTarget>(diagnostic.getRawArg(callerArgument)) ==
              clang::CUDAFunctionTarget::HostDevice);
}

} // namespace fencelint
