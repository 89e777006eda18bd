// Macros that spell one relaxed read-modify-write for each scope. The order is left to fence.h.
//
// CUDA's own functions are called wherever one exists: nothing else gives the same machine code,
// because inline PTX hides the address space from the compiler.

#ifndef _SCOPED_DETAIL_CUDA_FORWARD_H
#define _SCOPED_DETAIL_CUDA_FORWARD_H

#include "../constants.h"

namespace scoped {
namespace __detail {

/// CUDA has no function at cluster scope. Device scope includes the cluster.
struct __device_or_cluster {
  _SCOPED_DEVICE __device_or_cluster(device_scope) {}
  _SCOPED_DEVICE __device_or_cluster(cluster_scope) {}
};

} // namespace __detail
} // namespace scoped

// Below sm_60 there is only device scope, and system scope has been refused before.
#if _SCOPED_ARCH >= 600
#define _SCOPED_AT_BLOCK(_Function) ::_Function##_block
#else
#define _SCOPED_AT_BLOCK(_Function) ::_Function
#endif
#if __CUDA_ARCH__ >= 600
#define _SCOPED_AT_SYSTEM(_Function) ::_Function##_system
#else
#define _SCOPED_AT_SYSTEM(_Function) ::_Function
#endif

/// `_Define(scope, function, ...)` for each scope. The names are qualified, so that no overload
/// from the namespace of a user's type is chosen.
#define _SCOPED_FUNCTION_BY_SCOPE(_Define, _Function, ...)                                         \
  _Define(block_scope, _SCOPED_AT_BLOCK(_Function), __VA_ARGS__)                                   \
      _Define(__device_or_cluster, ::_Function, __VA_ARGS__)                                       \
          _Define(system_scope, _SCOPED_AT_SYSTEM(_Function), __VA_ARGS__)

#endif
