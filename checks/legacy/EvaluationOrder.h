#pragma once

namespace clang {
class ASTContext;
class CallExpr;
} // namespace clang

namespace fencelint {

/// Whether nvcc could evaluate a legacy call's arguments in another order once it is a member call.
///
/// From C++17 on, if two arguments of a member call are not constant and anything in the call has
/// a side effect, nvcc evaluates them before the object, where a legacy call's pointer came first.
bool rewriteReordersArguments(const clang::CallExpr &call, const clang::ASTContext &ast);

} // namespace fencelint
