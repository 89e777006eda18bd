#include "checks/tighten/Visibility.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace fencelint {
namespace {

using namespace clang;

/// The tokens `[first, last)` of a file.
struct Stretch {
  const SourceText *text = nullptr;
  size_t first = 0;
  size_t last = 0;

  bool holds(const Stretch &other) const {
    return text == other.text && first <= other.first && other.last <= last;
  }
  auto tokens() const { return llvm::seq(first, last); }
};

std::vector<Stretch> conditionalStretches(const SourceText &text) {
  std::vector<Stretch> stretches;
  std::vector<size_t> open;
  for (const Directive &line : text.directives()) {
    if (text.keyword(line).starts_with("if")) {
      open.push_back(line.first);
    } else if (text.keyword(line) == "endif" && !open.empty()) {
      stretches.push_back({&text, open.back(), line.last});
      open.pop_back();
    }
  }
  return stretches;
}

/// Whether no branch of an `#if` does more than pause or print.
bool isIdle(const Stretch &stretch) {
  return llvm::all_of(stretch.tokens(), [&](size_t index) {
    const TextToken &token = stretch.text->tokens()[index];
    StringRef word = stretch.text->spelling(index);
    if (token.directive >= 0 || token.kind == TextToken::Kind::String)
      return true;
    if (token.kind == TextToken::Kind::Identifier)
      return word == "__nanosleep" || word == "printf" ||
             llvm::is_contained({",", ")"}, stretch.text->spelling(index + 1));
    return llvm::is_contained({"(", ")", ",", ";"}, word) || llvm::isDigit(word.front());
  });
}

class Sight : public ConstDynamicRecursiveASTVisitor {
public:
  Sight(const EventGraph &graph, ASTContext &ast, UserFiles &files)
      : graph(graph), ast(ast), sources(ast.getSourceManager()), files(files) {
    ShouldWalkTypesOfTypeLocs = false;
    for (const Event &event : graph.events)
      for (const FunctionDecl *function : functionsAround(event))
        if (function->getBody() && byEntry[event.entry].insert(function).second)
          seenBodies.insert(function->getBody()->getBeginLoc());
    TraverseDecl(ast.getTranslationUnitDecl());
  }

  Doubt doubtAbout(const Event &event) {
    auto [entry, isNew] = isConditional.try_emplace(event.entry);
    if (isNew)
      entry->second =
          llvm::any_of(byEntry[event.entry], std::bind_front(&Sight::hasBranches, this));
    if (entry->second)
      return Doubt::Conditional;
    return llvm::any_of(functionsAround(event), std::bind_front(&Sight::hasUnseenCaller, this))
               ? Doubt::UnseenCaller
               : Doubt::None;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!declaration || !(isa<TranslationUnitDecl, LinkageSpecDecl>(declaration) ||
                          files.holds(declaration->getLocation())))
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
    const SourceText &text = files.text(file);
    return {&text, text.tokenAt(begin),
            std::max(text.tokenAt(begin),
                     text.tokenAt(sources.getDecomposedExpansionLoc(body->getEndLoc()).second))};
  }

  void noteIfUnseen(const Stmt *body) {
    if (!body || seenBodies.contains(body->getBeginLoc()))
      return;
    Stretch stretch = stretchOf(body);
    for (size_t token : stretch.tokens())
      unseenNames.insert(stretch.text->spelling(token));
  }

  llvm::ArrayRef<Stretch> branchesIn(const SourceText &text) {
    auto [entry, isNew] = branches.try_emplace(&text);
    if (isNew)
      entry->second = conditionalStretches(text);
    return entry->second;
  }

  bool hasBranches(const FunctionDecl *function) {
    Stretch body = stretchOf(function->getBody());
    return body.text && llvm::any_of(branchesIn(*body.text), [&](const Stretch &branch) {
             return body.holds(branch) && !isIdle(branch);
           });
  }

  bool hasUnseenCaller(const FunctionDecl *function) {
    Stretch body = stretchOf(function->getBody());
    if (!body.text)
      return true;
    bool isInHeader = !sources.isInMainFile(sources.getExpansionLoc(function->getLocation())) ||
                      !StringRef(body.text->path()).ends_with_insensitive(".cu");
    if (function->hasAttr<CUDAGlobalAttr>())
      return isInHeader && function->isTemplateInstantiation();
    if (isInHeader || (ast.getLangOpts().GPURelocatableDeviceCode &&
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
    return unseenNames.contains(name) || llvm::any_of(branchesIn(*body.text), mentionsIt);
  }

  const EventGraph &graph;
  ASTContext &ast;
  const SourceManager &sources;
  UserFiles &files;
  std::map<unsigned, std::set<const FunctionDecl *>> byEntry;
  std::map<unsigned, bool> isConditional;
  std::map<const SourceText *, std::vector<Stretch>> branches;
  llvm::DenseSet<SourceLocation> seenBodies;
  llvm::DenseSet<const Expr *> callees;
  llvm::StringSet<> unseenNames;
};

bool isWholeStatement(const Event &event, const EventGraph &graph) {
  const auto *statement =
      event.statement < 0 ? nullptr : dyn_cast<Expr>(graph.statements[event.statement].syntax);
  return statement && isa_and_present<CallExpr>(event.syntax) &&
         statement->IgnoreImplicit()->IgnoreParenCasts() == event.syntax &&
         // A compare-exchange also answers through its first argument.
         event.change != Change::CompareAndSwap;
}

} // namespace

SourceFacts readSourceFacts(const EventGraph &graph, ASTContext &ast, UserFiles &files) {
  SourceFacts facts;
  Sight sight(graph, ast, files);
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    if (event.kind != Event::Kind::Fence && event.strength != Strength::Atomic)
      continue;
    if (event.writes && isWholeStatement(event, graph))
      facts.discarded.insert(id);
    if (Doubt doubt = sight.doubtAbout(event); doubt != Doubt::None)
      facts.doubts[id] = doubt;
  }
  return facts;
}

} // namespace fencelint
