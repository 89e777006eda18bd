// Lowers closures, which are aggregates of what they capture.

#include "checks/lower/Interpreter.h"

#include "clang/AST/ASTLambda.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// The field of a lambda's closure that holds a variable, or with none its `this`.
const FieldDecl *fieldFor(const ValueDecl *variable, const FunctionDecl &lambda) {
  const CXXRecordDecl *closure = cast<CXXMethodDecl>(lambda).getParent();
  for (auto [capture, field] : llvm::zip(closure->captures(), closure->fields()))
    if (variable ? capture.capturesVariable() && capture.getCapturedVar() == variable
                 : capture.capturesThis())
      return field;
  return nullptr;
}

} // namespace

TermId Interpreter::evaluateLambda(const LambdaExpr &lambda) {
  TermId closure = terms.constant(0);
  for (auto [field, value] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    closure = terms.updated(closure, numberOf(*field), initialiser(value));
  return closure;
}

void Interpreter::enterLambda() {
  if (!isLambdaCallOperator(frame().function) || frames.size() == 1 || !frame().self)
    return;
  frame().closure = std::exchange(frame().self, 0);
  if (const FieldDecl *field = fieldFor(nullptr, *frame().function)) {
    TermId address = memberOf(frame().closure, *field);
    frame().self = field->getType()->isPointerType()
                       ? load(address, field->getType(), frame().function->getBody())
                       : address;
  }
}

// A closure that came from the host has no values in sight. Its variables then stand for
// parameters, whose names tell which buffers two kernels share.
TermId Interpreter::addressOfCaptured(const ValueDecl &variable) {
  const FieldDecl *field =
      cellAt(frame().closure) ? fieldFor(&variable, *frame().function) : nullptr;
  if (!field)
    return 0;
  TermId address = memberOf(frame().closure, *field);
  TermId value = load(address, {}, nullptr);
  if (terms[value].op == Op::Field && terms[value].value == numberOf(*field))
    return 0;
  return field->getType()->isReferenceType() ? value : address;
}

} // namespace fencelint::lower
