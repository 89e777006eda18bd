// Whether an expression has the same type in every build.

#pragma once

#include "checks/unseen/NameIndex.h"

namespace clang {
class Expr;
} // namespace clang

namespace fencelint::unseen {

/// False for one in a template or a macro that takes its type from its user, since another build
/// may have other users.
bool hasFixedType(const clang::Expr &expression, NameIndex &names);

} // namespace fencelint::unseen
