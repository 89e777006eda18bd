#include "checks/unseen/Overloads.h"

#include "checks/edit/CudaFunctions.h"
#include "checks/source/Conditionals.h"
#include "checks/unseen/FixedTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

/// Whether a token stands in an `#if` that compares the architecture or the version of CUDA.
bool isForOldTargets(const Stretch &place) {
  auto asksForAge = [&](const source::Directive *branch) {
    return llvm::any_of(llvm::seq(branch->first, branch->last), [&](size_t token) {
      StringRef word = place.spelling(token);
      return (word == "__CUDA_ARCH__" || (word.contains("CUDA") && word.contains("_VER"))) &&
             llvm::is_contained({"<", "<=", ">", ">="}, place.spelling(token + 1));
    });
  };
  return llvm::any_of(
      source::findConditionals(*place.text), [&](const source::Conditional &around) {
        return around.start().first < place.first && place.first < around.last(*place.text) &&
               llvm::any_of(around.branches, asksForAge);
      });
}

/// Whether a name has a type in front of it, where a call would have an operator or a keyword.
bool isDeclared(const Stretch &text, size_t name) {
  size_t type = name;
  while (type > text.first && llvm::is_contained({"*", "&", ">"}, text.spelling(type - 1)))
    --type;
  if (type == text.first || !text.isName(type - 1) || text.spelling(name + 1) != "(" ||
      text.text->tokens()[type - 1].directive != text.text->tokens()[name].directive)
    return false;
  if (type == name)
    return !llvm::is_contained({"return", "else", "do"}, text.spelling(type - 1)) &&
           (type < 2 || text.spelling(type - 2) != "define");
  for (; type > text.first && !llvm::is_contained({";", "{", "}"}, text.spelling(type)); --type)
    if (llvm::is_contained({"__device__", "inline", "template"}, text.spelling(type)))
      return true;
  return false;
}

} // namespace

Overloads::Overloads(NameIndex &names, ASTContext &ast) : names(names) {
  std::vector<Stretch> choices;
  for (const source::SourceText *text : names.texts())
    llvm::append_range(choices, names.choicesIn(*text));
  for (const source::SourceText &text : names.skippedIncludes)
    choices.push_back({&text, 0, text.tokens().size()});
  for (const Stretch &choice : choices)
    for (size_t token : choice.tokens())
      if (choice.spelling(token) == "struct" && choice.spelling(token + 2) == "{")
        classes.insert(choice.spelling(token + 1));

  std::vector<const FunctionDecl *> functions = names.namedLikeLegacy;
  for (const cuda::Operation &operation : cuda::legacyOperations())
    for (const NamedDecl *global :
         ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(operation.name)))
      if (const FunctionDecl *function = global->getUnderlyingDecl()->getAsFunction();
          function && !names.stretchOf(function->getLocation()).text)
        functions.push_back(function);

  const SourceManager &sources = ast.getSourceManager();
  std::set<Stretch> compiled;
  for (const FunctionDecl *function : functions) {
    Stretch place = names.stretchOf(sources.getSpellingLoc(function->getLocation()));
    compiled.insert(place);
    if (!isa<CXXMethodDecl>(function) && !edit::isCudaFunction(function) &&
        function->getNumParams() > 0)
      add(function->getName(), {pointeeOf(function->getParamDecl(0)->getType()), function},
          place.text && isForOldTargets(place));
  }
  for (const Stretch &choice : choices)
    addUncompiled(choice, compiled);
}

void Overloads::addUncompiled(const Stretch &text, const std::set<Stretch> &compiled) {
  for (size_t token : text.tokens()) {
    Stretch place{text.text, token, token + 1};
    if (!cuda::findOperation(text.spelling(token)) || compiled.contains(place) ||
        !isDeclared(text, token))
      continue;
    llvm::SmallVector<StringRef> words;
    for (size_t word = token + 2; word < text.last && text.isName(word); ++word)
      words.push_back(text.spelling(word));
    bool isPointer = text.spelling(token + 2 + words.size()) == "*";
    add(text.spelling(token), {isPointer ? pointeeOf(words) : Pointee::Unknown},
        isForOldTargets(place));
  }
}

void Overloads::add(StringRef name, Overload overload, bool isForOldTargets) {
  bool cudaHasIt = overload.pointee == Pointee::Integer ||
                   (name.starts_with("atomicAdd") && overload.pointee != Pointee::Unknown &&
                    overload.pointee != Pointee::Class);
  if (!cudaHasIt || !isForOldTargets)
    byName[name].push_back(overload);
}

Overloads::Pointee Overloads::pointeeOf(llvm::ArrayRef<StringRef> words) const {
  Pointee pointee = Pointee::Unknown;
  for (StringRef word : words) {
    if (llvm::is_contained({"const", "volatile", "struct"}, word))
      continue;
    pointee = llvm::StringSwitch<Pointee>(word.ltrim('_'))
                  .Cases({"char", "short", "int", "long", "signed", "unsigned"}, Pointee::Integer)
                  .Cases({"int16_t", "int32_t", "int64_t", "size_t"}, Pointee::Integer)
                  .Cases({"uint16_t", "uint32_t", "uint64_t"}, Pointee::Integer)
                  .Case("float", Pointee::Float)
                  .Case("double", Pointee::Double)
                  .Cases({"half", "half2", "nv_bfloat16", "nv_bfloat162", "float2", "float4"},
                         Pointee::ShortOrPackedFloat)
                  .Default(classes.contains(word) ? Pointee::Class : Pointee::Unknown);
  }
  return pointee;
}

Overloads::Pointee Overloads::pointeeOf(QualType pointer) const {
  if (!pointer->isPointerType())
    return Pointee::Unknown;
  QualType type = pointer->getPointeeType().getCanonicalType().getUnqualifiedType();
  std::string spelling = type.getAsString();
  Pointee pointee = pointeeOf(llvm::to_vector(llvm::split(spelling, ' ')));
  return pointee == Pointee::Unknown && type->isRecordType() ? Pointee::Class : pointee;
}

bool Overloads::mayTake(const cuda::Operation &operation, const CallExpr &call) {
  auto found = byName.find(operation.name);
  if (found == byName.end() || !names.dependsOnBuild())
    return false;
  if (operation.isFence())
    return true;
  auto isFixed = [&](const Expr *argument) { return hasFixedType(*argument, names); };
  QualType pointer = call.getArg(0)->getType();
  auto competes = [&](const Overload &overload) {
    if (!overload.compiled)
      return overload.pointee == Pointee::Unknown || overload.pointee == pointeeOf(pointer);
    // It has lost in this build, and can win only with values of another type.
    QualType first = overload.compiled->getParamDecl(0)->getType();
    return (first->isDependentType() || ASTContext::hasSameUnqualifiedType(first, pointer)) &&
           !llvm::all_of(call.arguments(), isFixed);
  };
  return !names.isOutsideMacroBodies(call.getRParenLoc()) || !isFixed(call.getArg(0)) ||
         llvm::any_of(found->second, competes);
}

} // namespace fencelint::unseen
