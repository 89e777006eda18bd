// An index of the user's statements and expressions, for edits that add to them.

#pragma once

#include "checks/edit/NameClashes.h"
#include "checks/source/UserFiles.h"

namespace clang {
class ASTContext;
class Expr;
class Stmt;
} // namespace clang

namespace fencelint::edit {

/// What an edit must know about the syntax around it. Making one walks all the user's code.
class SyntaxIndex {
public:
  enum class Slot {
    Other, ///< Nothing can stand beside it, as in the head of a `for`.
    InBlock,
    Body, ///< Of an `if`, an `else` or a loop, with no braces.
  };

  SyntaxIndex(clang::ASTContext &ast, source::UserFiles &files);

  Slot slotOf(const clang::Stmt &statement) const;
  /// Whether another instantiation of a template could give the expression another type.
  bool hasDependentType(const clang::Expr &expression) const;
  /// Whether an object is named only to be read.
  bool isOnlyLoaded(const clang::Expr &object) const { return loaded.contains(&object); }
  const NameClashes &clashes() const { return names; }

private:
  class Visitor;

  NameClashes names;
  llvm::DenseMap<clang::SourceLocation, Slot> slots;
  llvm::DenseSet<clang::SourceRange> dependent;
  llvm::DenseSet<const clang::Expr *> loaded;
};

} // namespace fencelint::edit
