#include "checks/rules/hardware/WrongMemory.h"

#include "checks/rules/hardware/AtomicCall.h"
#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace fencelint::hardware {
namespace {

using namespace clang;

/// Where an address leads: into a variable, or to what a parameter refers to.
struct Origin {
  const VarDecl *variable = nullptr;
  bool isCallers = false;
};

bool isAtomicRef(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return edit::isInScoped(record) && record->getName() == "atomic_ref";
}

bool isThreadsOwn(const VarDecl &variable) {
  return variable.hasLocalStorage() && !source::isShared(variable);
}

/// What no GPU can do, if an atomic asks for it by being applied to a variable.
std::optional<Capability> needOf(const CallExpr &call, const VarDecl &variable) {
  if (isThreadsOwn(variable))
    return Capability::LocalMemory;
  std::optional<AtomicCall> atomic = AtomicCall::of(call);
  if (const auto *constant = variable.getAttr<CUDAConstantAttr>();
      constant && !constant->isImplicit() && atomic && !atomic->name.ends_with("load"))
    return Capability::ConstantMemory;
  if (source::isShared(variable) && atomic &&
      llvm::is_contained(atomic->needs(variable.getASTContext()), Capability::VectorAdd))
    return Capability::VectorAddInShared;
  return std::nullopt;
}

using Variables = llvm::DenseSet<const ValueDecl *>;

/// Finds the variables that are used for more than their value, and so may change.
void addUnsteady(const Stmt *syntax, Variables &unsteady) {
  if (!syntax)
    return;
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(syntax);
      cast && (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified()) &&
      isa<DeclRefExpr>(cast->getSubExpr()->IgnoreParens()))
    return;
  if (const auto *name = dyn_cast<DeclRefExpr>(syntax))
    unsteady.insert(name->getDecl());
  for (const Stmt *child : syntax->children())
    addUnsteady(child, unsteady);
}

class Tracer {
public:
  explicit Tracer(const Variables &unsteady) : unsteady(unsteady) {}

  /// For a pointer or an `atomic_ref`.
  Origin ofAddress(const Expr *address) {
    address = address->IgnoreParens();
    if (const auto *cast = dyn_cast<CastExpr>(address))
      return cast->getCastKind() == CK_ArrayToPointerDecay ? ofObject(cast->getSubExpr())
                                                           : ofAddress(cast->getSubExpr());
    if (const Expr *bare = address->IgnoreImplicit(); bare != address)
      return ofAddress(bare);
    if (const auto *unary = dyn_cast<UnaryOperator>(address))
      return unary->getOpcode() == UO_AddrOf ? ofObject(unary->getSubExpr()) : Origin();
    if (!address->getType()->isPointerType() && !isAtomicRef(address->getType()))
      return {};
    if (const auto *sum = dyn_cast<BinaryOperator>(address); sum && sum->isAdditiveOp())
      return ofAddress(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
    if (const auto *made = dyn_cast<CXXConstructExpr>(address); made && made->getNumArgs() > 0)
      return made->getConstructor()->isCopyOrMoveConstructor() ? ofAddress(made->getArg(0))
                                                               : ofObject(made->getArg(0));
    if (const auto *call = dyn_cast<CallExpr>(address))
      return isAtomicRef(call->getType()) && edit::isInScoped(call->getDirectCallee())
                 ? ofObject(call->getArg(0))
                 : Origin();
    const VarDecl *variable = variableOf(address);
    if (!variable || !isThreadsOwn(*variable) || !keepsItsValue(*variable))
      return {};
    if (isa<ParmVarDecl>(variable))
      return variable->getType()->isReferenceType() ? Origin() : Origin{variable, true};
    return variable->getInit() ? ofAddress(variable->getInit()) : Origin();
  }

  Origin ofObject(const Expr *object) {
    object = object->IgnoreParens();
    if (const auto *cast = dyn_cast<CastExpr>(object); cast && cast->isGLValue())
      return ofObject(cast->getSubExpr());
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      return ofAddress(element->getBase());
    if (const auto *unary = dyn_cast<UnaryOperator>(object))
      return unary->getOpcode() == UO_Deref ? ofAddress(unary->getSubExpr()) : Origin();
    if (const auto *member = dyn_cast<MemberExpr>(object)) {
      const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
      if (!field || field->getType()->isReferenceType())
        return {};
      return member->isArrow() ? ofAddress(member->getBase()) : ofObject(member->getBase());
    }
    const VarDecl *variable = variableOf(object);
    if (!variable || !variable->getType()->isReferenceType())
      return {variable};
    if (isa<ParmVarDecl>(variable))
      return {variable, true};
    return variable->getInit() ? ofObject(variable->getInit()) : Origin();
  }

private:
  const VarDecl *variableOf(const Expr *expression) {
    const auto *name = dyn_cast<DeclRefExpr>(expression);
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    // A variable's initialiser can name the variable itself.
    return variable && !name->refersToEnclosingVariableOrCapture() && seen.insert(variable).second
               ? variable
               : nullptr;
  }

  bool keepsItsValue(const VarDecl &variable) const {
    if (variable.getType()->isReferenceType())
      return false;
    return variable.getType().isConstQualified() || !unsteady.contains(&variable);
  }

  const Variables &unsteady;
  llvm::SmallDenseSet<const VarDecl *> seen;
};

class Search {
public:
  std::vector<WrongUse> run(ArrayRef<DeviceCall> calls) {
    for (const DeviceCall &call : calls)
      if (std::optional<AtomicCall> atomic = AtomicCall::of(*call.syntax);
          atomic && atomic->address)
        add(call, tracerIn(*call.caller).ofAddress(atomic->address), call.syntax);
    llvm::DenseMap<const FunctionDecl *, std::vector<const DeviceCall *>> callsOf;
    for (const DeviceCall &call : calls)
      if (const FunctionDecl *callee = call.syntax->getDirectCallee())
        callsOf[callee->getDefinition()].push_back(&call);
    while (!pending.empty()) {
      WrongUse helper = pending.pop_back_val();
      for (const DeviceCall *call : callsOf.lookup(helper.call->caller))
        follow(helper, *call);
    }
    return uses;
  }

private:
  Tracer tracerIn(const FunctionDecl &function) {
    auto [entry, isNew] = unsteady.try_emplace(&function);
    if (isNew)
      addUnsteady(function.getBody(), entry->second);
    return Tracer(entry->second);
  }

  /// A helper that tests something first may be testing where the address lies.
  void add(const DeviceCall &call, Origin origin, const CallExpr *atomic) {
    if (!origin.variable)
      return;
    if (origin.isCallers) {
      if (!call.isConditional && parameters.insert({origin.variable, atomic}).second)
        pending.push_back({&call, origin.variable, atomic});
    } else if (std::optional<Capability> need = needOf(*atomic, *origin.variable)) {
      uses.push_back({&call, origin.variable, atomic, *need});
    }
  }

  void follow(const WrongUse &helper, const DeviceCall &call) {
    const auto *parameter = cast<ParmVarDecl>(helper.variable);
    const auto *method = dyn_cast<CXXMethodDecl>(helper.call->caller);
    bool objectComesFirst = method && !method->isExplicitObjectMemberFunction() &&
                            isa<CXXOperatorCallExpr>(call.syntax);
    unsigned index = parameter->getFunctionScopeIndex() + (objectComesFirst ? 1 : 0);
    if (index >= call.syntax->getNumArgs())
      return;
    const Expr *argument = call.syntax->getArg(index);
    Tracer tracer = tracerIn(*call.caller);
    add(call,
        parameter->getType()->isReferenceType() ? tracer.ofObject(argument)
                                                : tracer.ofAddress(argument),
        helper.atomic);
  }

  std::map<const FunctionDecl *, Variables> unsteady;
  std::vector<WrongUse> uses;
  llvm::SmallVector<WrongUse> pending;
  llvm::DenseSet<std::pair<const VarDecl *, const CallExpr *>> parameters;
};

} // namespace

std::vector<WrongUse> findWrongMemory(ArrayRef<DeviceCall> calls) { return Search().run(calls); }

} // namespace fencelint::hardware
