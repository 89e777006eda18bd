// The functions that a project names like CUDA's atomics and fences, in this build or in another.

#pragma once

#include "checks/cuda/Operations.h"
#include "checks/unseen/NameIndex.h"

namespace clang {
class CallExpr;
class QualType;
} // namespace clang

namespace fencelint::unseen {

/// A stand-in for what an old target or toolkit lacks does not count: the library has its own.
class Overloads {
public:
  Overloads(NameIndex &names, clang::ASTContext &ast);

  bool includes(llvm::StringRef name) const { return byName.contains(name); }
  /// Whether a call that is CUDA's in this build may go to one of them in another.
  bool mayTake(const cuda::Operation &operation, const clang::CallExpr &call);

private:
  /// What a function's first parameter points to, as far as its spelling tells.
  enum class Pointee { Unknown, Integer, Float, Double, ShortOrPackedFloat, Class };

  struct Overload {
    Pointee pointee;
    const clang::FunctionDecl *compiled = nullptr;
  };

  Pointee pointeeOf(llvm::ArrayRef<llvm::StringRef> words) const;
  Pointee pointeeOf(clang::QualType pointer) const;
  void addUncompiled(const Stretch &text, const std::set<Stretch> &compiled);
  void add(llvm::StringRef name, Overload overload, bool isForOldTargets);

  NameIndex &names;
  llvm::StringSet<> classes;
  llvm::StringMap<std::vector<Overload>> byName;
};

} // namespace fencelint::unseen
