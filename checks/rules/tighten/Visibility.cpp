#include "checks/rules/tighten/Visibility.h"

#include "checks/cuda/Operations.h"
#include "checks/source/Conditionals.h"
#include "checks/source/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace fencelint::tighten {
namespace {

using namespace clang;

/// The tokens `[first, last)` of a file.
struct Stretch {
  const source::SourceText *text = nullptr;
  size_t first = 0;
  size_t last = 0;

  bool holds(const Stretch &other) const {
    return text == other.text && first <= other.first && other.last <= last;
  }
  auto tokens() const { return llvm::seq(first, last); }
};

std::vector<Stretch> conditionalStretches(const source::SourceText &text) {
  std::vector<Stretch> stretches;
  for (const source::Conditional &conditional : source::findConditionals(text))
    stretches.push_back({&text, conditional.start().first, conditional.last(text)});
  return stretches;
}

/// Whether no branch of an `#if` does more than pause or print.
bool isIdle(const Stretch &stretch) {
  return llvm::all_of(stretch.tokens(), [&](size_t index) {
    const source::TextToken &token = stretch.text->tokens()[index];
    StringRef word = stretch.text->spelling(index);
    if (token.directive >= 0 || token.kind == source::TextToken::Kind::String)
      return true;
    if (token.kind == source::TextToken::Kind::Identifier)
      return word == "__nanosleep" || word == "printf" ||
             llvm::is_contained({",", ")"}, stretch.text->spelling(index + 1));
    return llvm::is_contained({"(", ")", ",", ";"}, word) || llvm::isDigit(word.front());
  });
}

/// The functions, and the macros other than numbers, that an `#if` defines. Numbers matter only
/// where they decide a branch, which the syntax tree shows.
void addDefinedNames(const Stretch &stretch, llvm::StringSet<> &names) {
  const source::SourceText &text = *stretch.text;
  for (size_t index : stretch.tokens()) {
    const source::TextToken &token = text.tokens()[index];
    if (token.kind != source::TextToken::Kind::Identifier || index == 0)
      continue;
    if (token.directive >= 0 && text.spelling(index - 1) == "define") {
      bool isNumber = text.directives()[token.directive].last == index + 2 &&
                      llvm::isDigit(text.spelling(index + 1).front());
      if (!isNumber)
        names.insert(text.spelling(index));
    } else if (token.directive < 0 && text.spelling(index) == "__device__") {
      while (index < stretch.last && text.spelling(index + 1) != "(" &&
             text.spelling(index + 1) != ";")
        ++index;
      // A stand-in for an atomic that an old target lacks does the same as that.
      if (!cuda::findOperation(text.spelling(index)))
        names.insert(text.spelling(index));
    }
  }
}

bool mayShareAllocations(const source::SourceText &text) {
  auto isIn = [&](const Stretch &stretch, std::initializer_list<StringRef> prefixes) {
    return llvm::any_of(stretch.tokens(), [&](size_t token) {
      return llvm::any_of(
          prefixes, [&](StringRef prefix) { return text.spelling(token).starts_with(prefix); });
    });
  };
  return isIn({&text, 0, text.tokens().size()}, {"cudaIpc", "cudaDeviceEnablePeerAccess"}) ||
         llvm::any_of(conditionalStretches(text), [&](const Stretch &stretch) {
           return isIn(stretch, {"cudaMalloc", "cudaHostAlloc"});
         });
}

class UnseenCode : public ConstDynamicRecursiveASTVisitor {
public:
  UnseenCode(const EventGraph &graph, ASTContext &ast, source::UserFiles &files)
      : graph(graph), ast(ast), sources(ast.getSourceManager()), files(files) {
    ShouldWalkTypesOfTypeLocs = false;
    for (const Event &event : graph.events)
      for (const FunctionDecl *function : functionsAround(event))
        if (function->getBody() && byEntry[event.entry].insert(function).second)
          seenBodies.insert(function->getBody()->getBeginLoc());
    TraverseDecl(ast.getTranslationUnitDecl());
    for (const source::SourceText *text : files.texts())
      if (!cuda::declaresLegacyOperations(text->path()))
        texts.push_back(text);
  }

  llvm::ArrayRef<const source::SourceText *> usersTexts() const { return texts; }

  KeepReason reasonToKeep(const Event &event) {
    if (llvm::any_of(byEntry[event.entry],
                     [&](const FunctionDecl *function) { return verdictOn(function).hasBranches; }))
      return KeepReason::Conditional;
    return llvm::any_of(
               functionsAround(event),
               [&](const FunctionDecl *function) { return verdictOn(function).hasUnseenCaller; })
               ? KeepReason::UnseenCaller
               : KeepReason::None;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!source::mayHoldUsersCode(declaration, files))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() &&
        (function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>()))
      noteIfUnseen(function->getBody());
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *lambda) override {
    noteIfUnseen(lambda->getBody());
    return true;
  }

  bool VisitIfStmt(const IfStmt *choice) override { return noteIfConstant(choice->getCond()); }

  bool VisitConditionalOperator(const ConditionalOperator *choice) override {
    return noteIfConstant(choice->getCond());
  }

  bool VisitCallExpr(const CallExpr *call) override {
    callees.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (isa<FunctionDecl>(name->getDecl()) && !callees.contains(name))
      unseenNames.insert(name->getDecl()->getNameAsString());
    return true;
  }

private:
  struct Verdict {
    bool hasBranches = false;
    bool hasUnseenCaller = false;
  };

  /// Judging a function reads whole files, and many events and kernels share it.
  Verdict verdictOn(const FunctionDecl *function) {
    auto [entry, isNew] = verdicts.try_emplace(function);
    if (isNew)
      entry->second = {hasBranches(function), hasUnseenCaller(function)};
    return entry->second;
  }

  llvm::SmallVector<const FunctionDecl *> functionsAround(const Event &event) const {
    llvm::SmallVector<const FunctionDecl *> functions{graph.entries[event.entry].function};
    for (int call = event.call; call >= 0; call = graph.calls[call].parent)
      functions.push_back(graph.calls[call].callee);
    return functions;
  }

  Stretch stretchOf(const Stmt *body) {
    if (!body)
      return {};
    auto [file, begin] = sources.getDecomposedExpansionLoc(body->getBeginLoc());
    if (files.path(file).empty())
      return {};
    const source::SourceText &text = files.text(file);
    return {&text, text.tokenAt(begin),
            std::max(text.tokenAt(begin),
                     text.tokenAt(sources.getDecomposedExpansionLoc(body->getEndLoc()).second))};
  }

  /// Another build may set the constant otherwise, and the graph has only one branch.
  bool noteIfConstant(const Expr *condition) {
    bool value = false;
    if (condition && !condition->isValueDependent() && !condition->containsErrors() &&
        condition->EvaluateAsBooleanCondition(value, ast))
      constantConditions.push_back(stretchOf(condition));
    return true;
  }

  /// An include guard holds a function as a whole, and is no reason for doubt.
  llvm::StringSet<> conditionalNames(const Stretch &body) {
    llvm::StringSet<> names;
    for (const source::SourceText *text : texts)
      for (const Stretch &branch : branchesIn(*text))
        if (branch.first != 0 || branch.last != text->tokens().size())
          if (!branch.holds(body))
            addDefinedNames(branch, names);
    return names;
  }

  void noteIfUnseen(const Stmt *body) {
    if (!body || seenBodies.contains(body->getBeginLoc()))
      return;
    Stretch stretch = stretchOf(body);
    for (size_t token : stretch.tokens())
      unseenNames.insert(stretch.text->spelling(token));
  }

  llvm::ArrayRef<Stretch> branchesIn(const source::SourceText &text) {
    auto [entry, isNew] = branches.try_emplace(&text);
    if (isNew)
      entry->second = conditionalStretches(text);
    return entry->second;
  }

  bool hasBranches(const FunctionDecl *function) {
    Stretch body = stretchOf(function->getBody());
    if (!body.text)
      return false;
    llvm::StringSet<> names = conditionalNames(body);
    return llvm::any_of(
               branchesIn(*body.text),
               [&](const Stretch &branch) { return body.holds(branch) && !isIdle(branch); }) ||
           llvm::any_of(constantConditions,
                        [&](const Stretch &test) { return body.holds(test); }) ||
           llvm::any_of(body.tokens(),
                        [&](size_t token) { return names.contains(body.text->spelling(token)); });
  }

  bool hasUnseenCaller(const FunctionDecl *function) {
    Stretch body = stretchOf(function->getBody());
    if (!body.text)
      return true;
    bool isInHeader = !sources.isInMainFile(sources.getExpansionLoc(function->getLocation())) ||
                      !StringRef(body.text->path()).ends_with_insensitive(".cu");
    // A kernel does the same whoever launches it, unless it is a template.
    bool isKernel = function->hasAttr<CUDAGlobalAttr>();
    if (isKernel && !function->isTemplateInstantiation())
      return false;
    if (isInHeader || (!isKernel && ast.getLangOpts().GPURelocatableDeviceCode &&
                       function->isExternallyVisible() && !function->isInlined()))
      return true;
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    std::string name = method && !method->getIdentifier() ? method->getParent()->getNameAsString()
                                                          : function->getNameAsString();
    auto mentionsIt = [&](const Stretch &branch) {
      return !branch.holds(body) && llvm::any_of(branch.tokens(), [&](size_t token) {
        return body.text->spelling(token) == name;
      });
    };
    return (!isKernel && unseenNames.contains(name)) ||
           llvm::any_of(branchesIn(*body.text), mentionsIt);
  }

  const EventGraph &graph;
  ASTContext &ast;
  const SourceManager &sources;
  source::UserFiles &files;
  std::map<unsigned, std::set<const FunctionDecl *>> byEntry;
  std::map<const FunctionDecl *, Verdict> verdicts;
  std::map<const source::SourceText *, std::vector<Stretch>> branches;
  std::vector<const source::SourceText *> texts;
  std::vector<Stretch> constantConditions;
  llvm::DenseSet<SourceLocation> seenBodies;
  llvm::DenseSet<const Expr *> callees;
  llvm::StringSet<> unseenNames;
};

bool isWholeStatement(const Event &event, const EventGraph &graph) {
  const auto *statement =
      event.statement < 0 ? nullptr : dyn_cast<Expr>(graph.statements[event.statement].syntax);
  const auto *call = dyn_cast_if_present<CallExpr>(event.syntax);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return statement && call && statement->IgnoreImplicit()->IgnoreParenCasts() == event.syntax &&
         // A compare-exchange also answers through its first argument.
         !(callee && callee->getIdentifier() && callee->getName().contains("compare_exchange"));
}

} // namespace

SourceFacts readSourceFacts(const EventGraph &graph, ASTContext &ast, source::UserFiles &files) {
  SourceFacts facts;
  UnseenCode unseen(graph, ast, files);
  facts.mayShareAllocations = llvm::any_of(unseen.usersTexts(), [](const source::SourceText *text) {
    return mayShareAllocations(*text);
  });
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    if (event.kind != Event::Kind::Fence && event.mode != AccessMode::Atomic)
      continue;
    if (event.writes && isWholeStatement(event, graph))
      facts.discarded.insert(id);
    if (KeepReason keepReason = unseen.reasonToKeep(event); keepReason != KeepReason::None)
      facts.keepReasons[id] = keepReason;
  }
  return facts;
}

} // namespace fencelint::tighten
