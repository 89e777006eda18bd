#include "checks/unseen/NameIndex.h"

#include "checks/cuda/Operations.h"
#include "checks/source/Declarations.h"
#include "checks/unseen/SkippedIncludes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

VariableUse useOfType(QualType type, bool isBehindPointer = false) {
  if (type.isVolatileQualified())
    return VariableUse::Anything;
  if (type->isArithmeticType() || type->isEnumeralType() || type->isVoidType())
    return VariableUse::Local;
  if (type->isPointerType() || type->isArrayType())
    return isBehindPointer ? VariableUse::Anything
                           : std::max(VariableUse::Pointer,
                                      useOfType(type->isArrayType()
                                                    ? type->getAsArrayTypeUnsafe()->getElementType()
                                                    : type->getPointeeType(),
                                                /*isBehindPointer=*/true));
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->getNumBases() > 0 ||
      llvm::any_of(record->methods(), std::mem_fn(&CXXMethodDecl::isUserProvided)))
    return VariableUse::Anything;
  VariableUse use = VariableUse::Local;
  for (const FieldDecl *field : record->fields())
    use = std::max(use, useOfType(field->getType(), isBehindPointer));
  return use;
}

} // namespace

class NameIndex::Collector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(NameIndex &index) : index(index) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    return !source::mayHoldUsersCode(declaration, index.files) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    bool isKernel = function->hasAttr<CUDAGlobalAttr>();
    bool isOnDevice = isKernel || function->hasAttr<CUDADeviceAttr>() || function->isConstexpr();
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    if (function->getIdentifier() && cuda::findOperation(function->getName()))
      index.namedLikeLegacy.push_back(function);

    // A library's kernel may be what calls a function object.
    if (isOnDevice && !isKernel && function->isUsed() &&
        (!function->isDefined() || function->getOverloadedOperator() == OO_Call ||
         (method && method->isVirtual())))
      index.calledOutOfSight.push_back(function);
    if (!function->doesThisDeclarationHaveABody() || function->isTemplateInstantiation())
      return true;
    Definition definition = define(Definition::Kind::Function, *function);
    definition.function = function;
    index.functions.insert(definition.tokens);
    if (isOnDevice)
      index.deviceFunctions.push_back(function);
    // A kernel does the same whoever launches it, unless it is a template.
    if (isOnDevice && (!isKernel || definition.isTemplate))
      add(nameOf(*function), definition);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *lambda) override {
    const CXXMethodDecl *body = lambda->getCallOperator();
    const auto *outer = dyn_cast<FunctionDecl>(body->getParent()->getDeclContext());
    bool isInDeviceCode =
        outer && (outer->hasAttr<CUDADeviceAttr>() || outer->hasAttr<CUDAGlobalAttr>());
    const auto *attribute = body->getAttr<CUDADeviceAttr>();
    if (isInDeviceCode)
      index.deviceFunctions.push_back(body);
    else if (attribute && !attribute->isImplicit())
      index.calledOutOfSight.push_back(body);
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *declaration) override {
    if (!declaration->getIdentifier())
      return true;
    if (const auto *variable = dyn_cast<ValueDecl>(declaration);
        variable && !isa<FunctionDecl>(variable))
      addVariable(*variable);
    else if (const auto *tag = dyn_cast<TagDecl>(declaration); tag && tag->isCompleteDefinition())
      add(tag->getName(), define(Definition::Kind::Class, *tag));
    else if (isa<TypedefNameDecl, UsingDecl, NamespaceAliasDecl>(declaration))
      add(declaration->getName(), define(Definition::Kind::Other, *declaration));
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    callees.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    const auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    if (function && !callees.contains(name) && function->hasAttr<CUDADeviceAttr>())
      index.calledOutOfSight.push_back(function);
    return true;
  }

private:
  Definition define(Definition::Kind kind, const Decl &declaration) {
    const Decl *outer = declaration.getDescribedTemplate();
    return {.kind = kind,
            .tokens = index.stretchOf((outer ? outer : &declaration)->getSourceRange()),
            .isTemplate = declaration.isTemplated(),
            .isIncludedByChoice = index.isIncludedByChoice(declaration.getLocation())};
  }

  /// A template's instantiations repeat its text.
  void add(StringRef name, const Definition &definition) {
    std::vector<Definition> &known = index.definitions[name];
    if (definition.tokens.text && llvm::none_of(known, [&](const Definition &other) {
          return other.tokens == definition.tokens;
        }))
      known.push_back(definition);
  }

  void addVariable(const ValueDecl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    QualType type = declaration.getType();
    bool isConstant = variable ? variable->isUsableInConstantExpressions(index.ast)
                               : isa<EnumConstantDecl, NonTypeTemplateParmDecl>(declaration);
    bool isLocal = variable && variable->hasLocalStorage() && !source::isShared(*variable);
    if (isa<EnumConstantDecl>(declaration) ||
        (variable && !isa<ParmVarDecl>(variable) &&
         (isConstant || !variable->isLocalVarDecl() || type->isRecordType())))
      add(declaration.getName(), define(Definition::Kind::Other, declaration));
    if (type->isDependentType())
      return;
    VariableUse use = useOfType(type.getNonReferenceType());
    if (use == VariableUse::Local && (isConstant || !isLocal || type->isReferenceType()))
      use = isConstant ? VariableUse::Constant : VariableUse::Memory;
    VariableUse &most = index.variables[declaration.getName()];
    most = std::max(most, use);
  }

  NameIndex &index;
  llvm::DenseSet<const Expr *> callees;
};

NameIndex::NameIndex(ASTContext &ast, Preprocessor &preprocessor, source::UserFiles &files)
    : ast(ast), preprocessor(preprocessor), files(files) {
  Collector(*this).TraverseDecl(ast.getTranslationUnitDecl());
  for (const source::SourceText *text : texts())
    addFromTokens(*text);
  skippedIncludes = readSkippedIncludes(texts(), preprocessor);
  for (const source::SourceText &text : skippedIncludes) {
    addMacros(text, /*byChoice=*/true);
    addUncompiled({&text, 0, text.tokens().size()}, /*byChoice=*/true);
  }
}

Stretch NameIndex::stretchOf(SourceRange range) {
  const SourceManager &sources = ast.getSourceManager();
  CharSourceRange written = sources.getExpansionRange(range);
  auto [file, begin] = sources.getDecomposedLoc(written.getBegin());
  auto [lastFile, end] = sources.getDecomposedLoc(written.getEnd());
  if (files.path(file).empty() || cuda::declaresLegacyOperations(files.path(file)))
    return {};
  const source::SourceText &text = files.text(file);
  size_t size = text.tokens().size();
  size_t first = std::min(text.tokenAt(begin), size);
  return {&text, first, file == lastFile ? std::clamp(text.tokenAt(end) + 1, first, size) : size};
}

llvm::ArrayRef<Stretch> NameIndex::choicesIn(const source::SourceText &text) {
  auto [entry, isNew] = choices.try_emplace(&text);
  if (isNew)
    entry->second = findBuildChoices(text);
  return entry->second;
}

std::vector<const source::SourceText *> NameIndex::texts() {
  std::vector<const source::SourceText *> all = files.texts();
  std::erase_if(all, [](const source::SourceText *text) {
    return cuda::declaresLegacyOperations(text->path());
  });
  return all;
}

bool NameIndex::dependsOnBuild() {
  if (!hasChoices)
    hasChoices = llvm::any_of(texts(), [&](const source::SourceText *text) {
      return !choicesIn(*text).empty() ||
             llvm::any_of(llvm::seq(text->tokens().size()),
                          [&](size_t token) { return isSetByBuild(text->spelling(token)); });
    });
  return *hasChoices;
}

bool NameIndex::isSetByBuild(StringRef name) const {
  const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  return name.starts_with("__CUDA_ARCH") ||
         (macro && ast.getSourceManager().isWrittenInCommandLineFile(macro->getDefinitionLoc()));
}

bool NameIndex::mayBeMacro(StringRef word, SourceLocation location, bool isCalled) {
  const MacroInfo *active =
      preprocessor
          .getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(word),
                                   ast.getSourceManager().getExpansionLoc(location))
          .getMacroInfo();
  if (active && (isCalled || active->isObjectLike()))
    return true;
  return llvm::any_of(definitionsOf(word), [&](const Definition &macro) {
    const Stretch &rest = macro.tokens;
    return macro.kind == Definition::Kind::Macro &&
           (isCalled || rest.spelling(rest.first) != "(" ||
            !rest.text->gapAfter(rest.first - 1).empty()) &&
           (macro.isIncludedByChoice ||
            llvm::any_of(choicesIn(*rest.text),
                         [&](const Stretch &choice) { return choice.holds(rest); }));
  });
}

bool NameIndex::isOutsideMacroBodies(SourceLocation location) const {
  const SourceManager &sources = ast.getSourceManager();
  while (sources.isMacroArgExpansion(location))
    location = sources.getImmediateSpellingLoc(location);
  return location.isFileID();
}

bool NameIndex::isIncludedByChoice(SourceLocation location) {
  const SourceManager &sources = ast.getSourceManager();
  for (location = sources.getExpansionLoc(location);
       (location = sources.getIncludeLoc(sources.getFileID(location))).isValid();) {
    location = sources.getExpansionLoc(location);
    if (Stretch include = stretchOf(location);
        include.text && llvm::any_of(choicesIn(*include.text),
                                     [&](const Stretch &choice) { return choice.holds(include); }))
      return true;
  }
  return false;
}

void NameIndex::addFromTokens(const source::SourceText &text) {
  if (!indexed.insert(&text).second)
    return;
  addMacros(text, isIncludedByChoice(
                      ast.getSourceManager().getLocForStartOfFile(files.file(text.path()))));
  for (const Stretch &choice : choicesIn(text))
    addUncompiled(choice, /*byChoice=*/false);
}

void NameIndex::addMacros(const source::SourceText &text, bool byChoice) {
  for (const source::Directive &directive : text.directives())
    if (StringRef macro = text.definedMacro(directive); !macro.empty())
      definitions[macro].push_back({.kind = Definition::Kind::Macro,
                                    .tokens = {&text, directive.first + 3, directive.last},
                                    .isIncludedByChoice = byChoice});
}

/// Another build may add an overload or a specialisation to what this one has.
void NameIndex::addUncompiled(const Stretch &choice, bool byChoice) {
  const Definition definition{
      .kind = Definition::Kind::Other, .tokens = choice, .isIncludedByChoice = byChoice};
  visitOwnTokens(choice, [&](size_t token) {
    StringRef word = choice.spelling(token);
    if (choice.isInDirective(token))
      return;
    if (word == "struct" || word == "class")
      definitions[choice.spelling(token + 1)].push_back(definition);
    if (word != "__device__")
      return;
    while (token < choice.last && !llvm::is_contained({"(", ";"}, choice.spelling(token + 1)))
      ++token;
    // `Overloads` judges the functions that are named like CUDA's.
    if (choice.spelling(token + 1) == "(" && !cuda::findOperation(choice.spelling(token)))
      definitions[choice.spelling(token)].push_back(definition);
  });
}

std::vector<Definition> NameIndex::definitionsOf(StringRef name) {
  // In the editor, a header that holds nothing but macros has not been met yet.
  if (const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name)))
    if (Stretch place = stretchOf(macro->getDefinitionLoc()); place.text)
      addFromTokens(*place.text);
  std::vector<Definition> found = definitions.lookup(name);
  if (cuda::findOperation(name))
    std::erase_if(found, [](const Definition &one) { return one.kind != Definition::Kind::Macro; });
  return found;
}

void NameIndex::visitOwnTokens(const Stretch &stretch, llvm::function_ref<void(size_t)> visit) {
  auto next = functions.lower_bound({stretch.text, stretch.first, 0});
  for (size_t token = stretch.first; token < stretch.last;) {
    if (next == functions.end() || next->text != stretch.text || next->first > token) {
      visit(token++);
      continue;
    }
    if (*next != stretch && stretch.holds(*next))
      token = std::max(token, next->last);
    ++next;
  }
}

llvm::StringSet<> NameIndex::namesReachedFrom(std::vector<Stretch> work) {
  llvm::StringSet<> names;
  for (std::set<Stretch> seen; !work.empty();) {
    Stretch stretch = work.back();
    work.pop_back();
    if (!stretch.text || stretch.first == stretch.last || !seen.insert(stretch).second)
      continue;
    bool isMacro = stretch.isInDirective(stretch.first) && stretch.spelling(stretch.first) != "#";
    visitOwnTokens(stretch, [&](size_t token) {
      if (stretch.isName(token) && (isMacro || !stretch.isInDirective(token)) &&
          names.insert(stretch.spelling(token)).second)
        for (const Definition &definition : definitionsOf(stretch.spelling(token)))
          work.push_back(definition.tokens);
    });
  }
  return names;
}

std::string NameIndex::nameOf(const FunctionDecl &function) {
  if (function.getIdentifier())
    return function.getName().str();
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->getIdentifier() ? method->getParent()->getName().str()
                                                        : "operator";
}

} // namespace fencelint::unseen
