// Finds the order, the scope or the legacy name in a call's syntax.

#pragma once

#include "checks/edit/TokenFacts.h"

namespace clang {
class DeclRefExpr;
class Stmt;
} // namespace clang

namespace fencelint::edit {

// The words of a call that can be changed in place. Each gives nothing if there is no such word.

/// The order of one of the library's operations. A compare-exchange may have two, and then none.
const clang::DeclRefExpr *findOrder(const clang::Stmt *syntax);
const clang::DeclRefExpr *findFenceOrder(const clang::Stmt *syntax);
/// The scope of one of the library's fences or operations, if no type repeats it.
const clang::DeclRefExpr *findScope(const clang::Stmt *syntax);
std::optional<Position> legacyNameOf(const clang::Stmt *syntax, const TokenFacts &facts,
                                     const Sites &sites, const clang::SourceManager &sources);

} // namespace fencelint::edit
