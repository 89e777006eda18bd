// Recognises every spelling of an atomic operation or a fence.

#pragma once

#include "checks/cuda/Operations.h"

#include "clang/AST/DeclCXX.h"

namespace fencelint::edit {

struct AtomicFunction {
  enum class Family {
    Legacy,
    Scoped,
    Standard, ///< libcu++'s, or the host's `std`.
    Builtin,  ///< nvcc's `__nv_atomic_*`, which take their order and scope last.
  };
  /// Where the word is.
  enum class Form { FirstArgument, BehindObject, Object };

  Family family;
  Form form = Form::FirstArgument;
  /// The member of `atomic_ref` that it stands for, or `thread_fence`, `construct`, `test_and_set`
  /// or `clear`. Any other name is that of a function that touches no word.
  std::string operation;
  const cuda::Operation *legacy = nullptr;
  std::optional<ThreadScope> scope; ///< If its name or its class tells.
  clang::QualType type;             ///< Of the word, if its class tells.
  bool takesValuesByAddress = false;

  bool isFence() const { return operation == "thread_fence"; }
};

/// `objectClass` is the class of the object that a member is called on, as it is written.
std::optional<AtomicFunction> asAtomicFunction(const clang::FunctionDecl &function,
                                               const clang::CXXRecordDecl *objectClass);

/// Whether a declaration, which may be null, is a direct member of the library's namespace.
bool isInScoped(const clang::Decl *declaration);

/// Nothing for a type that is not one of the library's scopes.
std::optional<ThreadScope> scopeOfType(clang::QualType type);

/// For a `cuda::thread_scope`. One that is not a constant is taken at its widest.
ThreadScope scopeOfEnumerator(clang::QualType type, std::optional<int64_t> value);

/// The scope among a class's template arguments; system scope if there is none.
ThreadScope scopeOfClass(const clang::CXXRecordDecl &record);

} // namespace fencelint::edit
