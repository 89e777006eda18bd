#include "checks/unseen/OtherBuilds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

/// All of a template's instantiations have the same.
SourceLocation identityOf(const FunctionDecl &function) {
  return function.getBody() ? function.getBody()->getBeginLoc() : function.getLocation();
}

Stretch toEndOfStatement(const Stretch &around, size_t token) {
  Stretch rest{around.text, token, token};
  while (rest.last < around.last && around.spelling(rest.last) != ";")
    ++rest.last;
  return rest;
}

bool isTargetMacro(StringRef name) {
  return name.starts_with("NV_IF_") || name == "NV_DISPATCH_TARGET";
}

bool mentions(const Stretch &stretch, llvm::function_ref<bool(StringRef)> isWanted) {
  return llvm::any_of(stretch.tokens(),
                      [&](size_t token) { return isWanted(stretch.spelling(token)); });
}

} // namespace

OtherBuilds::OtherBuilds(const EventGraph &graph, ASTContext &ast, Preprocessor &preprocessor,
                         NameIndex &names)
    : graph(graph), ast(ast), preprocessor(preprocessor), names(names), judge(names, ast),
      overloads(names, ast), bodies(graph.entries.size()) {
  for (auto [entry, own] : llvm::zip(graph.entries, bodies))
    own[identityOf(*entry.function)] = entry.function;
  for (const InlinedCall &call : graph.calls)
    bodies[call.entry][identityOf(*call.callee)] = call.callee;
  for (auto [entry, own] : llvm::zip(graph.entries, bodies))
    if (entry.kind != Entry::Kind::Host)
      for (SourceLocation body : llvm::make_first_range(own))
        allBodies.insert(body);
  for (const source::SourceText *text : names.texts())
    for (const Stretch &choice : names.choicesIn(*text))
      choosesNamespace |= llvm::any_of(choice.tokens(), [&](size_t token) {
        return choice.spelling(token) == "using" && choice.spelling(token + 1) == "namespace";
      });
}

bool OtherBuilds::isRun(const FunctionDecl &function) const {
  return allBodies.contains(identityOf(function));
}

std::vector<Stretch> OtherBuilds::textOf(unsigned entry) {
  std::vector<Stretch> text;
  for (const FunctionDecl *function : llvm::make_second_range(bodies[entry])) {
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    const Decl *written = pattern ? pattern : function;
    if (written->getDescribedTemplate())
      written = written->getDescribedTemplate();
    if (Stretch stretch = names.stretchOf(written->getSourceRange()); stretch.text)
      text.push_back(stretch);
  }
  return text;
}

Variation OtherBuilds::ofConstantBranch(const ConstantBranch &branch) {
  const SourceManager &sources = ast.getSourceManager();
  const Expr *condition = branch.condition->IgnoreImpCasts();
  SourceLocation start = condition->getBeginLoc();
  // As in `while (true)`, or in a macro's `do { ... } while (0)`.
  if (isa<IntegerLiteral, CXXBoolLiteralExpr>(condition) &&
      (start.isFileID() || !sources.isAtStartOfImmediateMacroExpansion(start)))
    return Variation::None;
  Stretch arms = names.stretchOf(branch.syntax->getSourceRange());
  Stretch test = names.stretchOf(condition->getSourceRange());
  if (!arms.text || sources.isInSystemMacro(branch.syntax->getEndLoc()))
    return Variation::None;
  if (isa<IfStmt>(branch.syntax) && arms.holds(test) && test.last < arms.last)
    arms.first = test.last + 1;
  else if (isa<Expr>(branch.syntax) && arms.holds(test) && test.last < arms.last)
    arms.first = test.last;
  if (!isa<Expr>(branch.syntax) && arms.spelling(arms.last) == ";")
    ++arms.last;
  return judge.ofCode(arms);
}

/// Those that can leave a definition out of a build that still has its user.
std::vector<Stretch> OtherBuilds::choicesAround(const Definition &definition, const Stretch &user) {
  std::vector<Stretch> around = names.choicesIn(*definition.tokens.text);
  std::erase_if(around, [&](const Stretch &choice) {
    return !choice.holds(definition.tokens) || choice.holds(user);
  });
  return around;
}

Variation OtherBuilds::ofName(StringRef name, const Stretch &entry) {
  Variation most = Variation::None;
  const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  if (names.isSetByBuild(name))
    most = !macro || (macro->getNumTokens() == 1 &&
                      macro->getReplacementToken(0).is(tok::numeric_constant))
               ? Variation::Numbers
               : Variation::Anything;
  std::vector<Definition> definitions = names.definitionsOf(name);
  bool isChosen = false;
  for (const Definition &definition : definitions) {
    // A name that is pasted together cannot be followed.
    if ((definition.isIncludedByChoice && definition.tokens.text != entry.text) ||
        (definition.kind == Definition::Kind::Macro &&
         mentions(definition.tokens, [](StringRef word) { return word == "##"; })))
      return Variation::Anything;
    for (const Stretch &choice : choicesAround(definition, entry)) {
      isChosen = true;
      if (definition.kind != Definition::Kind::Macro)
        most = std::max(most, judge.ofDeclarations(choice));
    }
  }
  for (const Definition &definition : definitions) {
    // The one that an `#if` replaces is as much a choice as the one that it puts there.
    if (isChosen && definition.kind == Definition::Kind::Macro)
      most = std::max(most, judge.ofMacro(definition.tokens));
    else if (isChosen && definition.kind == Definition::Kind::Function)
      most = std::max(most, judge.ofDeclarations(definition.tokens));
    most = std::max(most, ofContents(definition.tokens, definition.function != nullptr));
  }
  return most;
}

/// Whether another build defines a macro otherwise, or one that it hands its arguments on to.
bool OtherBuilds::isChosenMacro(StringRef name, const Stretch &user) {
  llvm::SmallSetVector<StringRef, 8> macros;
  macros.insert(name);
  for (size_t next = 0; next < macros.size(); ++next) {
    if (macros[next] == "assert" || isTargetMacro(macros[next]))
      return true;
    for (const Definition &macro : names.definitionsOf(macros[next])) {
      if (macro.kind != Definition::Kind::Macro)
        continue;
      if (!choicesAround(macro, user).empty())
        return true;
      for (size_t token : macro.tokens.tokens())
        if (macro.tokens.isName(token) && macro.tokens.spelling(token + 1) == "(")
          macros.insert(macro.tokens.spelling(token));
    }
  }
  return false;
}

/// Such a macro may drop its arguments, or pick among them.
Variation OtherBuilds::ofArguments(StringRef callee, const Stretch &arguments) {
  if (isTargetMacro(callee))
    return Variation::Anything;
  if (!isChosenMacro(callee, arguments))
    return Variation::None;
  Variation body = Variation::None;
  for (const Definition &macro : names.definitionsOf(callee))
    if (macro.kind == Definition::Kind::Macro)
      body = std::max(body, judge.ofMacro(macro.tokens));
  return body == Variation::None ? judge.ofArguments(arguments) : judge.ofCode(arguments);
}

Variation OtherBuilds::ofContents(const Stretch &stretch, bool isFunction) {
  auto [entry, isNew] = contents.try_emplace(stretch, Variation::None);
  Variation &most = entry->second;
  if (!isNew)
    return most;
  llvm::ArrayRef<Stretch> choices = names.choicesIn(*stretch.text);
  names.visitOwnTokens(stretch, [&](size_t token) {
    auto choice = std::ranges::lower_bound(choices, token, {}, &Stretch::first);
    if (choice != choices.end() && choice->first == token && *choice != stretch)
      // A function that does nothing that matters may return from any branch.
      most =
          std::max(most, isFunction ? std::min(judge.ofCode(*choice), judge.ofDeclarations(stretch))
                                    : judge.ofDeclarations(*choice));
    StringRef name = stretch.spelling(token);
    if (stretch.isName(token) && stretch.spelling(token + 1) == "(")
      if (std::optional<size_t> close = stretch.text->closingParenthesis(token + 1))
        most = std::max(most, ofArguments(name, {stretch.text, token + 2, *close}));
  });
  return most;
}

/// Whether another number or type could pick another overload, specialisation, order or scope.
bool OtherBuilds::mayChooseOtherCode(const llvm::StringSet<> &reached, unsigned entry) {
  auto choosesOrdering = [](const Stretch &stretch) {
    return llvm::any_of(stretch.tokens(), [&](size_t token) {
      return stretch.spelling(token) == "?" &&
             mentions(toEndOfStatement(stretch, token), [](StringRef word) {
               return word.starts_with("thread_scope") || word.starts_with("memory_order");
             });
    });
  };
  bool choosesByType = choosesNamespace || graph.entries[entry].function->isTemplateInstantiation();
  bool hasAlternatives = false;
  for (StringRef name : reached.keys()) {
    std::vector<Definition> definitions = names.definitionsOf(name);
    if (name.starts_with("conditional") || overloads.includes(name) ||
        llvm::count_if(definitions, [](const Definition &definition) {
          return definition.kind == Definition::Kind::Class;
        }) > 1)
      return true;
    for (const Definition &definition : definitions) {
      if (choosesOrdering(definition.tokens))
        return true;
      choosesByType |= definition.isTemplate || definitions.size() > 1;
      hasAlternatives |= definition.function && !definition.function->isConstexpr() &&
                         !bodies[entry].contains(identityOf(*definition.function)) &&
                         judge.ofDeclarations(definition.tokens) == Variation::Anything;
    }
  }
  return (choosesByType && hasAlternatives) || llvm::any_of(textOf(entry), choosesOrdering);
}

Variation OtherBuilds::variationOf(unsigned entry) {
  auto [known, isNew] = variations.try_emplace(entry, Variation::None);
  Variation &most = known->second;
  if (!isNew)
    return most;
  const FunctionDecl &function = *graph.entries[entry].function;
  Stretch own = names.stretchOf(function.getBody()->getSourceRange());
  std::vector<Stretch> text = textOf(entry);
  for (const Stretch &stretch : text)
    most = std::max(most, ofContents(stretch, /*isFunction=*/true));
  // The ways in which a build can come to pick a template's arguments are too many to trace.
  if (names.dependsOnBuild() && function.isTemplateInstantiation())
    most = std::max(most, Variation::Numbers);
  llvm::StringSet<> reached = names.namesReachedFrom(std::move(text));
  for (StringRef name : reached.keys())
    most = std::max(most, ofName(name, own));
  if (names.dependsOnBuild() && mayChooseOtherCode(reached, entry))
    most = Variation::Anything;
  for (const ConstantBranch &branch :
       std::ranges::equal_range(graph.constantBranches, entry, {}, &ConstantBranch::entry))
    most = std::max(most, ofConstantBranch(branch));
  return most;
}

} // namespace fencelint::unseen
