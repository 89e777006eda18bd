#include "checks/cuda/Operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint::cuda {
namespace {

using enum MemoryOrder;
using enum ThreadScope;

constexpr Operation operations[] = {
    {"atomicAdd", "fetch_add", Relaxed, Device, 2},
    {"atomicAdd_block", "fetch_add", Relaxed, Block, 2},
    {"atomicAdd_system", "fetch_add", Relaxed, System, 2},
    {"atomicSub", "fetch_sub", Relaxed, Device, 2},
    {"atomicSub_block", "fetch_sub", Relaxed, Block, 2},
    {"atomicSub_system", "fetch_sub", Relaxed, System, 2},
    {"atomicMin", "fetch_min", Relaxed, Device, 2},
    {"atomicMin_block", "fetch_min", Relaxed, Block, 2},
    {"atomicMin_system", "fetch_min", Relaxed, System, 2},
    {"atomicMax", "fetch_max", Relaxed, Device, 2},
    {"atomicMax_block", "fetch_max", Relaxed, Block, 2},
    {"atomicMax_system", "fetch_max", Relaxed, System, 2},
    {"atomicAnd", "fetch_and", Relaxed, Device, 2},
    {"atomicAnd_block", "fetch_and", Relaxed, Block, 2},
    {"atomicAnd_system", "fetch_and", Relaxed, System, 2},
    {"atomicOr", "fetch_or", Relaxed, Device, 2},
    {"atomicOr_block", "fetch_or", Relaxed, Block, 2},
    {"atomicOr_system", "fetch_or", Relaxed, System, 2},
    {"atomicXor", "fetch_xor", Relaxed, Device, 2},
    {"atomicXor_block", "fetch_xor", Relaxed, Block, 2},
    {"atomicXor_system", "fetch_xor", Relaxed, System, 2},
    {"atomicInc", "fetch_inc", Relaxed, Device, 2},
    {"atomicInc_block", "fetch_inc", Relaxed, Block, 2},
    {"atomicInc_system", "fetch_inc", Relaxed, System, 2},
    {"atomicDec", "fetch_dec", Relaxed, Device, 2},
    {"atomicDec_block", "fetch_dec", Relaxed, Block, 2},
    {"atomicDec_system", "fetch_dec", Relaxed, System, 2},
    {"atomicExch", "exchange", Relaxed, Device, 2},
    {"atomicExch_block", "exchange", Relaxed, Block, 2},
    {"atomicExch_system", "exchange", Relaxed, System, 2},
    {"atomicCAS", "compare_and_swap", Relaxed, Device, 3},
    {"atomicCAS_block", "compare_and_swap", Relaxed, Block, 3},
    {"atomicCAS_system", "compare_and_swap", Relaxed, System, 3},
    {"__threadfence", "atomic_thread_fence", SeqCst, Device, 0},
    {"__threadfence_block", "atomic_thread_fence", SeqCst, Block, 0},
    {"__threadfence_cluster", "atomic_thread_fence", SeqCst, Cluster, 0},
    {"__threadfence_system", "atomic_thread_fence", SeqCst, System, 0},
};

constexpr llvm::StringRef parserHeaders[] = {"__clang_cuda_device_functions",
                                             "__clang_cuda_intrinsics", "fencelint_prelude"};

constexpr llvm::StringRef toolkitHeaders[] = {
    "cuda_bf16",
    "cuda_fp16",
    "device_atomic_functions",
    "device_functions",
    "sm_20_atomic_functions",
    "sm_20_intrinsics",
    "sm_32_atomic_functions",
    "sm_60_atomic_functions",
    "sm_70_rt",
    "sm_90_rt",
};

} // namespace

std::string Operation::function() const {
  if (isFence())
    return replacement.str();
  llvm::StringRef verb = replacement == "compare_and_swap" ? "cas" : replacement;
  verb.consume_front("fetch_");
  return "atomic_" + verb.str();
}

llvm::ArrayRef<Operation> legacyOperations() { return operations; }

const Operation *findOperation(llvm::StringRef name) {
  // Every identifier of every file comes through here.
  if (!name.starts_with("atomic") && !name.starts_with("__threadfence"))
    return nullptr;
  const Operation *found =
      llvm::find_if(operations, [&](const Operation &operation) { return operation.name == name; });
  return found == std::end(operations) ? nullptr : found;
}

bool declaresLegacyOperations(llvm::StringRef path) {
  llvm::StringRef stem = llvm::sys::path::stem(path);
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  // Projects have a device_functions.h of their own, so the toolkit's is the one that has
  // the runtime's headers beside it.
  return llvm::is_contained(parserHeaders, stem) ||
         (llvm::is_contained(toolkitHeaders, stem) &&
          (llvm::sys::fs::exists(folder + "/cuda_runtime_api.h") ||
           llvm::sys::fs::exists(folder + "/host_defines.h")));
}

} // namespace fencelint::cuda
