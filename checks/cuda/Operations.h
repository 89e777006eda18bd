// The table of CUDA's legacy atomics and fences.

#pragma once

#include "checks/core/CheckTable.h"
#include "checks/core/MemoryOrder.h"
#include "checks/core/ThreadScope.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace fencelint::cuda {

/// One of CUDA's legacy functions, and how the library spells what it does.
struct Operation {
  llvm::StringRef name;
  llvm::StringRef replacement;
  MemoryOrder order;
  ThreadScope scope;
  unsigned arguments;

  bool isFence() const { return arguments == 0; }
  /// Whether it is never spelled as a member of `atomic_ref`. nvcc may evaluate a member call's two
  /// values before its object, where the pointer used to be first.
  bool needsFunction() const { return isFence() || replacement == "compare_and_swap"; }
  /// The name of the library's function for it.
  std::string function() const;
  llvm::StringRef check() const { return isFence() ? legacyFenceCheck : legacyAtomicCheck; }
};

llvm::ArrayRef<Operation> legacyOperations();

/// Null if `name` is not a legacy function's.
const Operation *findOperation(llvm::StringRef name);

/// A quick test of a file's bytes, which spares lexing most files.
inline bool mentionsLegacyName(llvm::StringRef bytes) {
  return bytes.contains("atomic") || bytes.contains("__threadfence");
}

/// Whether a header of this path is one in which CUDA, Clang or fencelint declares them.
bool declaresLegacyOperations(llvm::StringRef path);

} // namespace fencelint::cuda
