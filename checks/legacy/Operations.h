#pragma once

#include "checks/CheckNames.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace fencelint {

/// One of CUDA's legacy functions, and how the library spells what it does.
struct Operation {
  llvm::StringRef name;
  llvm::StringRef replacement;
  llvm::StringRef order;
  llvm::StringRef scope;
  unsigned arguments;

  bool isFence() const { return arguments == 0; }
  llvm::StringRef check() const { return isFence() ? legacyFenceCheck : legacyAtomicCheck; }
};

llvm::ArrayRef<Operation> legacyOperations();

/// Null if `name` is not a legacy function's.
const Operation *findOperation(llvm::StringRef name);

/// Whether a header of this path is one in which CUDA, Clang or fencelint declares them.
bool declaresLegacyOperations(llvm::StringRef path);

/// Whether a file belongs to a copy of the scoped library, whose legacy calls must stay.
bool isLibraryFile(llvm::StringRef path);

} // namespace fencelint
