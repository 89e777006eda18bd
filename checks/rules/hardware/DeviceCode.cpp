#include "checks/rules/hardware/DeviceCode.h"

#include "checks/rules/hardware/AtomicCall.h"
#include "checks/source/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace fencelint::hardware {
namespace {

using namespace clang;

/// Clang gives lambdas and constexpr functions both attributes unasked.
template <class Attribute> bool isMarked(const FunctionDecl &function) {
  return llvm::any_of(function.specific_attrs<Attribute>(),
                      [](const Attribute *attribute) { return !attribute->isImplicit(); });
}

bool isLambda(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->isLambda();
}

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(const ASTContext &ast, source::UserFiles &files) : ast(ast), files(files) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!source::mayHoldUsersCode(declaration, files))
      return true;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (!function)
      return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
    read(*function, function->isTemplateInstantiation());
    return true;
  }

  std::vector<DeviceCall> deviceCalls() const {
    llvm::SetVector<const FunctionDecl *> reached;
    for (const FunctionDecl *function : llvm::make_first_range(bodies))
      if (isRoot(*function))
        reached.insert(function);
    std::vector<DeviceCall> calls;
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto *body = bodies.find(reached[next]);
      if (body == bodies.end())
        continue;
      reached.insert_range(body->second.uses);
      llvm::append_range(calls, body->second.calls);
    }
    // A legacy call is device code wherever it stands.
    for (const auto &[function, body] : bodies)
      if (!reached.contains(function))
        llvm::copy_if(body.calls, std::back_inserter(calls), [](const DeviceCall &call) {
          std::optional<AtomicCall> atomic = AtomicCall::of(*call.syntax);
          return atomic && atomic->legacy;
        });
    return calls;
  }

private:
  struct Body {
    std::vector<DeviceCall> calls;
    std::vector<const FunctionDecl *> uses;
    bool mayHaveReturned = false;
  };

  /// A function for both sides is the host's if only the host uses it.
  bool isRoot(const FunctionDecl &function) const {
    return function.hasAttr<CUDAGlobalAttr>() ||
           (isMarked<CUDADeviceAttr>(function) &&
            (!function.hasAttr<CUDAHostAttr>() || !used.contains(&function) || isLambda(function)));
  }

  void read(const FunctionDecl &function, bool isSelected) {
    if (!function.doesThisDeclarationHaveABody() || function.isDependentContext() ||
        !bodies.try_emplace(&function).second)
      return;
    Body body;
    DeviceCall place{nullptr, &function, false, isSelected};
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *initialiser : constructor->inits())
        walk(initialiser->getInit(), place, body);
    walk(function.getBody(), place, body);
    bodies[&function] = std::move(body);
  }

  void use(const FunctionDecl *function, const DeviceCall &place, Body &body) {
    const FunctionDecl *definition = function ? function->getDefinition() : nullptr;
    if (!definition || definition == place.caller || !files.holds(definition->getLocation()))
      return;
    body.uses.push_back(definition);
    used.insert(definition);
    // The traversal comes to every other function by itself.
    if (definition->getParentFunctionOrMethod() || isLambda(*definition))
      read(*definition, place.isSelected || definition->isTemplateInstantiation());
  }

  void walkLambda(const LambdaExpr &lambda, const DeviceCall &place, Body &body) {
    for (const Expr *capture : lambda.capture_inits())
      walk(capture, place, body);
    use(lambda.getCallOperator(), place, body);
    if (const FunctionTemplateDecl *generic = lambda.getDependentCallOperator())
      for (const FunctionDecl *instantiation : generic->specializations())
        use(instantiation, place, body);
  }

  void walk(const Stmt *syntax, DeviceCall place, Body &body) {
    if (!syntax || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(syntax))
      return;
    if (const auto *lambda = dyn_cast<LambdaExpr>(syntax))
      return walkLambda(*lambda, place, body);
    if (const auto *choice = dyn_cast<IfStmt>(syntax); choice && choice->isConstexpr()) {
      place.isSelected = true;
      walk(choice->getInit(), place, body);
      return walk(choice->getNondiscardedCase(ast).value_or(nullptr), place, body);
    }
    if (const auto *call = dyn_cast<CallExpr>(syntax)) {
      body.calls.push_back(
          {call, place.caller, place.isConditional || body.mayHaveReturned, place.isSelected});
      use(call->getDirectCallee(), place, body);
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(syntax)) {
      use(construction->getConstructor(), place, body);
    }
    const auto *binary = dyn_cast<BinaryOperator>(syntax);
    bool branches = isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(syntax) ||
                    (binary && binary->isLogicalOp());
    for (const Stmt *child : syntax->children()) {
      walk(child, place, body);
      place.isConditional |= branches;
    }
    body.mayHaveReturned |= isa<ReturnStmt>(syntax);
  }

  const ASTContext &ast;
  source::UserFiles &files;
  llvm::MapVector<const FunctionDecl *, Body> bodies;
  llvm::DenseSet<const FunctionDecl *> used;
};

} // namespace

std::vector<DeviceCall> findDeviceCalls(ASTContext &ast, source::UserFiles &files) {
  Collector collector(ast, files);
  collector.TraverseDecl(ast.getTranslationUnitDecl());
  return collector.deviceCalls();
}

} // namespace fencelint::hardware
