#include "checks/legacy/Operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

constexpr Operation operations[] = {
    {"atomicAdd", "fetch_add", "relaxed", "device", 2},
    {"atomicAdd_block", "fetch_add", "relaxed", "block", 2},
    {"atomicAdd_system", "fetch_add", "relaxed", "system", 2},
    {"atomicSub", "fetch_sub", "relaxed", "device", 2},
    {"atomicSub_block", "fetch_sub", "relaxed", "block", 2},
    {"atomicSub_system", "fetch_sub", "relaxed", "system", 2},
    {"atomicMin", "fetch_min", "relaxed", "device", 2},
    {"atomicMin_block", "fetch_min", "relaxed", "block", 2},
    {"atomicMin_system", "fetch_min", "relaxed", "system", 2},
    {"atomicMax", "fetch_max", "relaxed", "device", 2},
    {"atomicMax_block", "fetch_max", "relaxed", "block", 2},
    {"atomicMax_system", "fetch_max", "relaxed", "system", 2},
    {"atomicAnd", "fetch_and", "relaxed", "device", 2},
    {"atomicAnd_block", "fetch_and", "relaxed", "block", 2},
    {"atomicAnd_system", "fetch_and", "relaxed", "system", 2},
    {"atomicOr", "fetch_or", "relaxed", "device", 2},
    {"atomicOr_block", "fetch_or", "relaxed", "block", 2},
    {"atomicOr_system", "fetch_or", "relaxed", "system", 2},
    {"atomicXor", "fetch_xor", "relaxed", "device", 2},
    {"atomicXor_block", "fetch_xor", "relaxed", "block", 2},
    {"atomicXor_system", "fetch_xor", "relaxed", "system", 2},
    {"atomicInc", "fetch_inc", "relaxed", "device", 2},
    {"atomicInc_block", "fetch_inc", "relaxed", "block", 2},
    {"atomicInc_system", "fetch_inc", "relaxed", "system", 2},
    {"atomicDec", "fetch_dec", "relaxed", "device", 2},
    {"atomicDec_block", "fetch_dec", "relaxed", "block", 2},
    {"atomicDec_system", "fetch_dec", "relaxed", "system", 2},
    {"atomicExch", "exchange", "relaxed", "device", 2},
    {"atomicExch_block", "exchange", "relaxed", "block", 2},
    {"atomicExch_system", "exchange", "relaxed", "system", 2},
    {"atomicCAS", "compare_and_swap", "relaxed", "device", 3},
    {"atomicCAS_block", "compare_and_swap", "relaxed", "block", 3},
    {"atomicCAS_system", "compare_and_swap", "relaxed", "system", 3},
    {"__threadfence", "atomic_thread_fence", "seq_cst", "device", 0},
    {"__threadfence_block", "atomic_thread_fence", "seq_cst", "block", 0},
    {"__threadfence_cluster", "atomic_thread_fence", "seq_cst", "cluster", 0},
    {"__threadfence_system", "atomic_thread_fence", "seq_cst", "system", 0},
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
  // Projects have a device_functions.h of their own, so the toolkit's is known by its company.
  return llvm::is_contained(parserHeaders, stem) ||
         (llvm::is_contained(toolkitHeaders, stem) &&
          (llvm::sys::fs::exists(folder + "/cuda_runtime_api.h") ||
           llvm::sys::fs::exists(folder + "/host_defines.h")));
}

bool isLibraryFile(llvm::StringRef path) {
  auto [parent, name] = path.rsplit("/scoped/");
  return name == "atomic.h" ||
         (name.starts_with("detail/") && llvm::sys::fs::exists(parent + "/scoped/atomic.h"));
}

} // namespace fencelint
