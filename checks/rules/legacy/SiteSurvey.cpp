#include "checks/rules/legacy/SiteSurvey.h"

#include "checks/edit/CallShape.h"
#include "checks/edit/CudaFunctions.h"
#include "checks/edit/NameClashes.h"
#include "checks/rules/legacy/ProjectMacros.h"
#include "checks/source/Dialect.h"
#include "checks/unseen/Overloads.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::legacy {
namespace {

using namespace clang;

const cuda::Operation *operationNamed(DeclarationName name) {
  return name.isIdentifier() && name ? cuda::findOperation(name.getAsIdentifierInfo()->getName())
                                     : nullptr;
}

/// Whether the argument is a pointer of the parameter's type already, or an array that decays.
bool isPlainPointer(const Expr *argument) {
  for (const ImplicitCastExpr *cast; (cast = dyn_cast<ImplicitCastExpr>(argument));
       argument = cast->getSubExpr()) {
    CastKind kind = cast->getCastKind();
    if (kind != CK_LValueToRValue && kind != CK_ArrayToPointerDecay && kind != CK_NoOp)
      return false;
  }
  return !isa<InitListExpr>(argument);
}

/// The class template whose own parameter `T` makes a dependent argument a `T *`, and that type.
std::pair<const DeclContext *, const Type *> classParameter(const Expr *pointer,
                                                            const DeclContext *context) {
  pointer = pointer->IgnoreParenImpCasts();
  if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->getOpcode() == BO_Add)
    pointer = sum->getLHS();
  else if (const auto *call = dyn_cast<CXXOperatorCallExpr>(pointer);
           call && call->getOperator() == OO_Plus)
    pointer = call->getArg(0);
  QualType pointee = pointer->getType()->getPointeeType();
  const auto *parameter = pointee.isNull() || pointee.isVolatileQualified()
                              ? nullptr
                              : dyn_cast<TemplateTypeParmType>(pointee.getCanonicalType());
  const DeclContext *outermost = nullptr;
  for (; context->isDependentContext(); context = context->getParent())
    outermost = context;
  if (!parameter || parameter->getDepth() != 0 || !outermost || !outermost->isRecord())
    return {};
  return {outermost, parameter};
}

/// A lambda runs where the function around it does.
bool isOnlyOnDevice(const DeclContext *context) {
  for (; context; context = context->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(context);
        function && !function->hasAttr<CUDAHostAttr>() &&
        (function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>()))
      return true;
  return false;
}

class Surveyor : public ConstDynamicRecursiveASTVisitor {
  using Base = ConstDynamicRecursiveASTVisitor;

public:
  Surveyor(ASTContext &ast, Preprocessor &preprocessor, const edit::TokenFacts &facts,
           source::UserFiles &files)
      : ast(ast), preprocessor(preprocessor), facts(facts), files(files),
        context(ast.getTranslationUnitDecl()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  edit::Sites run() {
    TraverseDecl(ast.getTranslationUnitDecl());
    settleBySiblings();
    edit::Sites sites = facts.macroViews();
    for (View &view : views) {
      view.site.hidden = clashes.isHiddenIn(*view.context);
      if (clashes.isTaken())
        view.site.refuse(edit::Refusal::NameTaken);
      sites[view.at].merge(view.site);
    }
    for (const edit::TokenFacts::Name &name : facts.parsedNames())
      if (!seen.contains(name.location))
        sites[*facts.position(name.location)].merge(unseenView(name));
    llvm::StringSet<> macros;
    for (const source::SourceText *text : files.texts(cuda::mentionsLegacyName))
      macros.insert_range(legacyNamesDefinedIn(*text));
    refuseProjectMacros(macros, sites);
    return sites;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!declaration)
      return true;
    clashes.note(*declaration);
    // A library's template can hold the instantiations of the user's specialisations.
    bool canHoldUserCode = isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, CXXRecordDecl,
                               RedeclarableTemplateDecl, FriendDecl>(declaration);
    if (!canHoldUserCode && !files.holds(declaration->getLocation()))
      return true;
    const auto *inner = dyn_cast<DeclContext>(declaration);
    llvm::SaveAndRestore entered(context, inner ? inner : context);
    return Base::TraverseDecl(declaration);
  }

  bool TraverseLambdaExpr(const LambdaExpr *lambda) override {
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (const FunctionDecl *instantiation : generic->specializations())
        TraverseDecl(instantiation);
    llvm::SaveAndRestore<const DeclContext *> entered(context, lambda->getCallOperator());
    return Base::TraverseLambdaExpr(lambda);
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc type, bool qualifier) override {
    llvm::SaveAndRestore entered(inValidityTest, true);
    return Base::TraverseDecltypeTypeLoc(type, qualifier);
  }

  bool TraverseCXXNoexceptExpr(const CXXNoexceptExpr *test) override {
    llvm::SaveAndRestore entered(inValidityTest, true);
    return Base::TraverseCXXNoexceptExpr(test);
  }

  bool TraverseRequiresExpr(const RequiresExpr *requirement) override {
    llvm::SaveAndRestore entered(inValidityTest, true);
    return Base::TraverseRequiresExpr(requirement);
  }

  bool TraverseUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *size) override {
    llvm::SaveAndRestore entered(inValidityTest, true);
    return Base::TraverseUnaryExprOrTypeTraitExpr(size);
  }

  bool VisitCallExpr(const CallExpr *call) override {
    calls[call->getCallee()->IgnoreImpCasts()] = call;
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *reference) override {
    const cuda::Operation *operation = operationNamed(reference->getNameInfo().getName());
    if (!operation)
      return true;
    if (edit::isCudaFunction(reference->getDecl()))
      addCudaView(*operation, reference->getLocation(), calls.lookup(reference));
    else
      addForeignView(reference->getNameInfo());
    return true;
  }

  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *lookup) override {
    const cuda::Operation *operation = operationNamed(lookup->getName());
    if (!operation)
      return true;
    const CallExpr *call = calls.lookup(lookup);
    if (!lookup->requiresADL() && llvm::none_of(lookup->decls(), edit::isCudaFunction))
      addForeignView(lookup->getNameInfo());
    else if (inValidityTest)
      addView(*operation, lookup->getNameLoc(), {.refusal = edit::Refusal::Unevaluated});
    else if (call && isSettledByPointer(*operation, *call, *lookup))
      addCudaView(*operation, lookup->getNameLoc(), call);
    else
      addDependentView(*operation, *lookup, call);
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *named) override {
    return addForeignView({named->getDeclName(), named->getLocation()});
  }
  bool VisitMemberExpr(const MemberExpr *member) override {
    return addForeignView(member->getMemberNameInfo());
  }
  bool VisitUnresolvedMemberExpr(const UnresolvedMemberExpr *member) override {
    return addForeignView(member->getMemberNameInfo());
  }
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *member) override {
    return addForeignView(member->getMemberNameInfo());
  }
  bool VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr *member) override {
    return addForeignView(member->getNameInfo());
  }

private:
  struct View {
    Position at;
    edit::Site site;
    const DeclContext *context;
  };

  struct MemberCall {
    const UnresolvedLookupExpr *lookup;
    const CallExpr *call;
    const DeclContext *context;
  };

  void addDependentView(const cuda::Operation &operation, const UnresolvedLookupExpr &lookup,
                        const CallExpr *call) {
    addView(operation, lookup.getNameLoc(), {.dependent = true});
    if (!call || call->getNumArgs() == 0 || !facts.position(lookup.getNameLoc()) ||
        !llvm::all_of(lookup.decls(), edit::isCudaFunction))
      return;
    if (auto [owner, parameter] = classParameter(call->getArg(0), context); owner)
      memberCalls[{&operation, owner, parameter}].push_back({&lookup, call, context});
  }

  /// A member that nothing instantiates calls what the class's other members call, where they
  /// give the same function a pointer to the same parameter of the class.
  void settleBySiblings() {
    edit::Sites resolved;
    for (const View &view : views)
      resolved[view.at].merge(view.site);
    for (const auto &[key, siblings] : memberCalls) {
      auto siteOf = [&](const MemberCall &member) -> const edit::Site & {
        return resolved[*facts.position(member.lookup->getNameLoc())];
      };
      edit::Site all;
      for (const MemberCall &member : siblings)
        all.merge({.cuda = siteOf(member).cuda, .foreign = siteOf(member).foreign});
      for (const MemberCall &member : siblings) {
        llvm::SaveAndRestore entered(context, member.context);
        if (all.cuda && !all.foreign && !siteOf(member).cuda)
          addCudaView(*std::get<0>(key), member.lookup->getNameLoc(), member.call);
      }
    }
  }

  /// A dependent call is CUDA's if its pointer is to a built-in type and no other function of the
  /// name is in sight.
  static bool isSettledByPointer(const cuda::Operation &operation, const CallExpr &call,
                                 const UnresolvedLookupExpr &lookup) {
    if (operation.isFence() || call.getNumArgs() != operation.arguments ||
        lookup.getNumDecls() == 0 || !llvm::all_of(lookup.decls(), edit::isCudaFunction))
      return false;
    QualType pointer = call.getArg(0)->getType();
    return !pointer->isDependentType() && pointer->isPointerType() &&
           pointer->getPointeeType()->isBuiltinType() &&
           !pointer->getPointeeType().isVolatileQualified();
  }

  void addView(const cuda::Operation &operation, SourceLocation name, edit::Site site) {
    std::optional<Position> at = facts.position(name);
    if (!at)
      return;
    seen.insert(name);
    site.name = operation.name;
    if (facts.isPasted(name))
      site.refuse(edit::Refusal::Pasted);
    views.push_back({std::move(*at), std::move(site), context});
  }

  bool addForeignView(const DeclarationNameInfo &name) {
    if (const cuda::Operation *operation = operationNamed(name.getName()))
      addView(*operation, name.getLoc(), {.foreign = true});
    return true;
  }

  void addCudaView(const cuda::Operation &operation, SourceLocation name, const CallExpr *call) {
    edit::Site site{.cuda = true, .beforeCxx17 = source::mayPrecedeCxx17(preprocessor)};
    if (facts.position(name) && !facts.isPasted(name))
      site.refuse(planRewrite(operation, name, call, site));
    addView(operation, name, std::move(site));
  }

  edit::Refusal planRewrite(const cuda::Operation &operation, SourceLocation name,
                            const CallExpr *call, edit::Site &site) {
    if (!call || call->getNumArgs() != operation.arguments)
      return edit::Refusal::NotCalled;
    const SourceManager &sources = ast.getSourceManager();
    FileID file = sources.getFileID(sources.getSpellingLoc(name));
    const source::SourceText &text = files.text(file);
    if (text.spelling(text.tokenAt(facts.position(name)->offset) + 1) == "<")
      return edit::Refusal::TemplateArguments;
    site.call = edit::findCallShape(*call, name, sources, files);
    if (!site.call)
      return edit::Refusal::SplitCall;
    if (!operation.isFence() && !isPlainPointer(call->getArg(0)))
      return edit::Refusal::ConvertedPointer;
    if (!ast.getLangOpts().CPlusPlus11)
      return edit::Refusal::OldDialect;
    if (!overloads)
      overloads.emplace(names.emplace(ast, preprocessor, files), ast);
    site.mayDifferOnHost = overloads->includes(operation.name) || !isOnlyOnDevice(context);
    if (edit::replacementMeetsMacro(operation, [&](StringRef word, bool isCalled) {
          return names->mayBeMacro(word, name, isCalled);
        }))
      return edit::Refusal::NameIsMacro;
    if (edit::replacementMeetsParameter(operation, text, site.call->name))
      return edit::Refusal::NameIsParameter;
    if (overloads->mayTake(operation, *call))
      return edit::Refusal::OverloadedElsewhere;
    FileID host = facts.includeHost(file);
    if (files.path(host).empty())
      return edit::Refusal::IncludeOutOfReach;
    site.includeIn = {files.path(host).str()};
    site.includeFirst = facts.fragmentIncluders().contains(host);
    return edit::Refusal::None;
  }

  /// A name that was parsed but met nowhere in the tree: a label or a designator, unless it looks
  /// like a call or comes from a macro.
  edit::Site unseenView(const edit::TokenFacts::Name &name) {
    Position at = *facts.position(name.location);
    const source::SourceText &text = files.text(files.file(at.file));
    if (name.location.isFileID() && text.spelling(text.tokenAt(at.offset) + 1) != "(")
      return {.name = name.spelling.str(), .foreign = true};
    return {.name = name.spelling.str(), .refusal = edit::Refusal::Unseen};
  }

  ASTContext &ast;
  Preprocessor &preprocessor;
  const edit::TokenFacts &facts;
  source::UserFiles &files;
  const DeclContext *context;
  bool inValidityTest = false;
  edit::NameClashes clashes;
  std::optional<unseen::NameIndex> names;
  std::optional<unseen::Overloads> overloads;
  llvm::DenseMap<const Expr *, const CallExpr *> calls;
  llvm::DenseSet<SourceLocation> seen;
  std::vector<View> views;
  std::map<std::tuple<const cuda::Operation *, const DeclContext *, const Type *>,
           std::vector<MemberCall>>
      memberCalls;
};

} // namespace

edit::Sites surveySites(ASTContext &ast, Preprocessor &preprocessor, const edit::TokenFacts &facts,
                        source::UserFiles &files) {
  return Surveyor(ast, preprocessor, facts, files).run();
}

} // namespace fencelint::legacy
