#include "checks/legacy/SiteSurvey.h"

#include "checks/legacy/CallShape.h"
#include "checks/legacy/Dialect.h"
#include "checks/legacy/NameClashes.h"
#include "checks/legacy/ProjectMacros.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint {
namespace {

using namespace clang;

const Operation *operationNamed(DeclarationName name) {
  return name.isIdentifier() && name ? findOperation(name.getAsIdentifierInfo()->getName())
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

class Surveyor : public ConstDynamicRecursiveASTVisitor {
  using Base = ConstDynamicRecursiveASTVisitor;

public:
  Surveyor(ASTContext &ast, Preprocessor &preprocessor, const TokenFacts &facts, UserFiles &files)
      : ast(ast), preprocessor(preprocessor), facts(facts), files(files),
        context(ast.getTranslationUnitDecl()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  Sites run() {
    TraverseDecl(ast.getTranslationUnitDecl());
    settleBySiblings();
    Sites sites = facts.macroViews();
    for (View &view : views) {
      view.site.hidden = clashes.isHiddenIn(*view.context);
      if (clashes.isTaken())
        view.site.refuse(Refusal::NameTaken);
      sites[view.at].merge(view.site);
    }
    for (const TokenFacts::Name &name : facts.parsedNames())
      if (!seen.contains(name.location))
        sites[*facts.position(name.location)].merge(unseenView(name));
    llvm::StringSet<> macros;
    for (const SourceText *text : files.texts(mentionsLegacyName))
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
    const Operation *operation = operationNamed(reference->getNameInfo().getName());
    if (!operation)
      return true;
    if (isCudaFunction(reference->getDecl()))
      addCudaView(*operation, reference->getLocation(), calls.lookup(reference));
    else
      addForeignView(reference->getNameInfo());
    return true;
  }

  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *lookup) override {
    const Operation *operation = operationNamed(lookup->getName());
    if (!operation)
      return true;
    const CallExpr *call = calls.lookup(lookup);
    if (!lookup->requiresADL() && llvm::none_of(lookup->decls(), isCudaFunction))
      addForeignView(lookup->getNameInfo());
    else if (inValidityTest)
      addView(*operation, lookup->getNameLoc(), {.refusal = Refusal::Unevaluated});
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
    Site site;
    const DeclContext *context;
  };

  struct MemberCall {
    const UnresolvedLookupExpr *lookup;
    const CallExpr *call;
    const DeclContext *context;
  };

  void addDependentView(const Operation &operation, const UnresolvedLookupExpr &lookup,
                        const CallExpr *call) {
    addView(operation, lookup.getNameLoc(), {.dependent = true});
    if (!call || call->getNumArgs() == 0 || !facts.position(lookup.getNameLoc()) ||
        !llvm::all_of(lookup.decls(), isCudaFunction))
      return;
    if (auto [owner, parameter] = classParameter(call->getArg(0), context); owner)
      memberCalls[{&operation, owner, parameter}].push_back({&lookup, call, context});
  }

  /// A member that nothing instantiates calls what the class's other members call, where they
  /// give the same function a pointer to the same parameter of the class.
  void settleBySiblings() {
    Sites resolved;
    for (const View &view : views)
      resolved[view.at].merge(view.site);
    for (const auto &[key, siblings] : memberCalls) {
      auto siteOf = [&](const MemberCall &member) -> const Site & {
        return resolved[*facts.position(member.lookup->getNameLoc())];
      };
      Site all;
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
  static bool isSettledByPointer(const Operation &operation, const CallExpr &call,
                                 const UnresolvedLookupExpr &lookup) {
    if (operation.isFence() || call.getNumArgs() != operation.arguments ||
        lookup.getNumDecls() == 0 || !llvm::all_of(lookup.decls(), isCudaFunction))
      return false;
    QualType pointer = call.getArg(0)->getType();
    return !pointer->isDependentType() && pointer->isPointerType() &&
           pointer->getPointeeType()->isBuiltinType() &&
           !pointer->getPointeeType().isVolatileQualified();
  }

  void addView(const Operation &operation, SourceLocation name, Site site) {
    std::optional<Position> at = facts.position(name);
    if (!at)
      return;
    seen.insert(name);
    site.name = operation.name;
    if (facts.isPasted(name))
      site.refuse(Refusal::Pasted);
    views.push_back({std::move(*at), std::move(site), context});
  }

  bool addForeignView(const DeclarationNameInfo &name) {
    if (const Operation *operation = operationNamed(name.getName()))
      addView(*operation, name.getLoc(), {.foreign = true});
    return true;
  }

  void addCudaView(const Operation &operation, SourceLocation name, const CallExpr *call) {
    Site site{.cuda = true, .beforeCxx17 = mayPrecedeCxx17(preprocessor)};
    if (facts.position(name) && !facts.isPasted(name))
      site.refuse(planRewrite(operation, name, call, site));
    addView(operation, name, std::move(site));
  }

  Refusal planRewrite(const Operation &operation, SourceLocation name, const CallExpr *call,
                      Site &site) {
    if (!call || call->getNumArgs() != operation.arguments)
      return Refusal::NotCalled;
    const SourceManager &sources = ast.getSourceManager();
    FileID file = sources.getFileID(sources.getSpellingLoc(name));
    const SourceText &text = files.text(file);
    if (text.spelling(text.tokenAt(facts.position(name)->offset) + 1) == "<")
      return Refusal::TemplateArguments;
    site.call = findCallShape(*call, name, sources, files);
    if (!site.call)
      return Refusal::SplitCall;
    if (!operation.isFence() && !isPlainPointer(call->getArg(0)))
      return Refusal::ConvertedPointer;
    if (!ast.getLangOpts().CPlusPlus11)
      return Refusal::OldDialect;
    if (replacementMeetsMacro(operation, name, preprocessor))
      return Refusal::NameIsMacro;
    if (replacementMeetsParameter(operation, text, site.call->name))
      return Refusal::NameIsParameter;
    FileID host = facts.includeHost(file);
    if (files.path(host).empty())
      return Refusal::IncludeOutOfReach;
    site.includeIn = {files.path(host).str()};
    site.includeFirst = facts.fragmentIncluders().contains(host);
    return Refusal::None;
  }

  /// A name that was parsed but met nowhere in the tree: a label or a designator, unless it looks
  /// like a call or comes from a macro.
  Site unseenView(const TokenFacts::Name &name) {
    Position at = *facts.position(name.location);
    const SourceText &text = files.text(files.file(at.file));
    if (name.location.isFileID() && text.spelling(text.tokenAt(at.offset) + 1) != "(")
      return {.name = name.spelling.str(), .foreign = true};
    return {.name = name.spelling.str(), .refusal = Refusal::Unseen};
  }

  ASTContext &ast;
  Preprocessor &preprocessor;
  const TokenFacts &facts;
  UserFiles &files;
  const DeclContext *context;
  bool inValidityTest = false;
  NameClashes clashes;
  llvm::DenseMap<const Expr *, const CallExpr *> calls;
  llvm::DenseSet<SourceLocation> seen;
  std::vector<View> views;
  std::map<std::tuple<const Operation *, const DeclContext *, const Type *>,
           std::vector<MemberCall>>
      memberCalls;
};

} // namespace

bool isCudaFunction(const NamedDecl *declaration) {
  const FunctionDecl *function = declaration->getUnderlyingDecl()->getAsFunction();
  if (!function || !function->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return false;
  if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern(false))
    function = pattern;
  const SourceManager &sources = function->getASTContext().getSourceManager();
  const FunctionDecl *owner =
      function->getDefinition() ? function->getDefinition() : function->getFirstDecl();
  return declaresLegacyOperations(
      sources.getFilename(sources.getExpansionLoc(owner->getLocation())));
}

Sites surveySites(ASTContext &ast, Preprocessor &preprocessor, const TokenFacts &facts,
                  UserFiles &files) {
  return Surveyor(ast, preprocessor, facts, files).run();
}

} // namespace fencelint
