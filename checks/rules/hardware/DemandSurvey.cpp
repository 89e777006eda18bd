#include "checks/rules/hardware/DemandSurvey.h"

#include "checks/rules/hardware/AtomicCall.h"
#include "checks/rules/hardware/WrongMemory.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace fencelint::hardware {
namespace {

using namespace clang;

/// Where a call, or the variable that it is made on, names one of the library's scopes.
SourceLocation findScopeWord(const Stmt *syntax, bool followsVariables = true) {
  if (const auto *name = dyn_cast<DeclRefExpr>(syntax)) {
    if (isa<EnumConstantDecl>(name->getDecl()) && edit::scopeOfType(name->getType()))
      return name->getLocation();
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (followsVariables && variable && variable->isLocalVarDecl() && variable->getInit())
      return findScopeWord(variable->getInit(), false);
  }
  for (const Stmt *child : syntax->children())
    if (SourceLocation word = child ? findScopeWord(child, followsVariables) : SourceLocation();
        word.isValid())
      return word;
  return {};
}

class Surveyor {
public:
  Surveyor(ASTContext &ast, Preprocessor &preprocessor, const edit::TokenFacts &facts,
           source::UserFiles &files)
      : ast(ast), facts(facts), files(files), onWindows(preprocessor.isMacroDefined("_WIN32")) {}

  std::vector<SeenDemand> run() {
    std::vector<DeviceCall> calls = findDeviceCalls(ast, files);
    for (const WrongUse &use : findWrongMemory(calls))
      addWrongUse(use);
    for (const DeviceCall &call : calls)
      if (std::optional<AtomicCall> atomic = AtomicCall::of(*call.syntax))
        addNeeds(call, *atomic);
    return std::move(seen);
  }

private:
  std::optional<Position> position(SourceLocation location) {
    const SourceManager &sources = ast.getSourceManager();
    auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    StringRef path = files.path(file);
    return path.empty() ? std::nullopt : std::optional(Position{path.str(), offset});
  }

  static SourceLocation nameOf(const CallExpr &call) {
    return call.getCallee()->IgnoreParenImpCasts()->getExprLoc();
  }

  void add(const DeviceCall &call, Demand demand, SourceLocation cause) {
    std::optional<Position> at = position(nameOf(*call.syntax));
    if (!at)
      return;
    demand.at = *at;
    seen.push_back({std::move(demand)});
    if (!call.isSelected && cause.isValid())
      seen.back().spelling = {nameOf(*call.syntax), cause};
  }

  void addWrongUse(const WrongUse &use) {
    Demand demand{.need = use.need, .name = use.call->syntax->getDirectCallee()->getNameAsString()};
    std::string name = "'" + use.variable->getNameAsString() + "'";
    if (std::optional<Position> at = position(use.variable->getLocation()))
      demand.evidence.push_back({*at, use.need == Capability::LocalMemory
                                          ? "each thread has its own " + name
                                          : name + " is declared here"});
    if (std::optional<Position> at = position(nameOf(*use.atomic));
        at && use.atomic != use.call->syntax)
      demand.evidence.push_back({*at, "the atomic is here"});
    add(*use.call, std::move(demand), use.variable->getLocation());
  }

  void addNeeds(const DeviceCall &call, const AtomicCall &atomic) {
    llvm::SmallVector<Capability, 2> needs = atomic.needs(ast);
    if (onWindows && llvm::is_contained(needs, Capability::SystemUpdate))
      needs.push_back(Capability::SystemUpdateOnWindows);
    SourceLocation name = nameOf(*call.syntax);
    for (Capability need : needs)
      add(call,
          {.need = need,
           .name = atomic.name.str(),
           .site = atomic.legacy ? facts.position(name) : std::nullopt},
          atomic.legacy ? name : findScopeWord(call.syntax));
  }

  ASTContext &ast;
  const edit::TokenFacts &facts;
  source::UserFiles &files;
  bool onWindows;
  std::vector<SeenDemand> seen;
};

} // namespace

std::vector<SeenDemand> surveyDemands(ASTContext &ast, Preprocessor &preprocessor,
                                      const edit::TokenFacts &facts, source::UserFiles &files) {
  return Surveyor(ast, preprocessor, facts, files).run();
}

} // namespace fencelint::hardware
