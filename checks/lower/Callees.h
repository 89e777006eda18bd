// Says what a function is to the interpreter: an atomic, a row of the table of effects, or a body.

#pragma once

#include "checks/cuda/Effects.h"
#include "checks/edit/AtomicFunction.h"
#include "checks/source/UserFiles.h"

#include <deque>

namespace fencelint::lower {

struct Callee {
  const clang::FunctionDecl *definition = nullptr; ///< Null if no body is in sight.
  bool isUsers = false;
  std::optional<edit::AtomicFunction> atomic;
  const cuda::CallEffect *effect = nullptr;
  cuda::InstructionEffect instruction;
  /// For a member of a group or a barrier: the class that gives it its participants.
  const cuda::ClassEffect *classEffect = nullptr;
  const clang::CXXRecordDecl *owner = nullptr;
};

class Callees {
public:
  explicit Callees(source::UserFiles &files) : files(files) {}

  const Callee &of(const clang::FunctionDecl &function, const clang::CXXRecordDecl *objectClass);

private:
  source::UserFiles &files;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, const clang::CXXRecordDecl *>,
                 const Callee *>
      known;
  std::deque<Callee> all;
};

} // namespace fencelint::lower
