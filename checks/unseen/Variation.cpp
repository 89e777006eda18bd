#include "checks/unseen/Variation.h"

#include "checks/cuda/Effects.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

bool isAmong(StringRef word, StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), word);
}

constexpr StringRef typeWords = "bool char short int long signed unsigned float double void";
constexpr StringRef idleWords =
    "const constexpr static inline __device__ __host__ __forceinline__ sizeof static_cast true "
    "false typedef using threadIdx blockIdx blockDim gridDim warpSize __VA_ARGS__ __LINE__ "
    "__FILE__ __func__ assert";
constexpr StringRef controlWords = "if else for while do";
constexpr StringRef assignments = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";

} // namespace

/// One pass over a stretch. Whatever it does not recognise may do anything.
class VariationJudge::Reading {
public:
  Reading(VariationJudge &judge, const Stretch &stretch, Place place)
      : judge(judge), stretch(stretch), place(place) {}

  Variation run() {
    size_t token = stretch.first;
    if (place == Place::InMacro && stretch.spelling(token) == "(" &&
        stretch.text->gapAfter(token - 1).empty())
      for (; token < stretch.last && stretch.spelling(token - 1) != ")"; ++token)
        declared.insert(stretch.spelling(token));
    for (; token < stretch.last; ++token)
      if (!read(token))
        return Variation::Anything;
    endBranch();
    // In part of a statement, a name may be what an atomic works on, and an `if` may guard a fence.
    if (isPartial && place != Place::InArguments && (namesMemory || controlsFlow))
      return Variation::Anything;
    if (namesMemory && (place == Place::InMacro || place == Place::Outside))
      return Variation::Anything;
    bool computes = (assigns && (namesMemory || !shuffles)) ||
                    (isPartial && place == Place::InFunction && !shuffles);
    if (computes && place != Place::Outside)
      return Variation::Computations;
    return namesMemory ||
                   (!shuffles && !(calls && !assigns) && !isEmpty && place != Place::InArguments)
               ? Variation::Numbers
               : Variation::None;
  }

private:
  void endBranch() {
    // A macro that only calls something is used as a statement, or for that call's value.
    isPartial |= depth != 0 || (!last.empty() && last != ";" && last != "}" &&
                                (place != Place::InMacro || last != ")"));
    last = "";
  }

  bool read(size_t token) {
    StringRef word = stretch.spelling(token);
    if (place != Place::InMacro && stretch.isInDirective(token)) {
      StringRef keyword = word == "#" ? stretch.spelling(token + 1) : "";
      if (keyword.starts_with("el") || keyword == "endif")
        endBranch();
      return keyword != "include" && keyword != "undef";
    }
    StringRef before = std::exchange(last, word);
    isEmpty = false;
    depth += (word == "{" ? 1 : 0) - (word == "}" ? 1 : 0);
    assigns |= isAmong(word, assignments);
    if (stretch.isName(token))
      return readName(word, before, stretch.spelling(token + 1));
    // One that is not printed may be PTX.
    if (stretch.text->tokens()[token].kind == source::TextToken::Kind::String)
      return calls || place == Place::InArguments;
    namesMemory |= word == "[" || word == "->";
    // That declares a pointer or a reference.
    return (word != "*" && word != "&") || !(isType(before) || before == "const");
  }

  bool readName(StringRef name, StringRef before, StringRef after) {
    controlsFlow |= isAmong(name, controlWords);
    if (isAmong(name, controlWords) || isAmong(name, idleWords) || isType(name) ||
        (name == "return" && place == Place::Outside)) {
      calls |= name == "assert";
      return true;
    }
    if (isType(before) || before == "using")
      declared.insert(name);
    if (declared.contains(name))
      return true;
    std::vector<Definition> definitions = judge.names.definitionsOf(name);
    if (!definitions.empty() && definitions.front().kind == Definition::Kind::Macro)
      return llvm::all_of(definitions, [&](const Definition &macro) {
        return macro.kind == Definition::Kind::Macro &&
               judge.ofMacro(macro.tokens) <= Variation::Numbers;
      });
    if (after == "(")
      return definitions.empty() && readCall(name);
    return readVariable(judge.names.useOf(name), before, after);
  }

  bool readVariable(VariableUse use, StringRef before, StringRef after) {
    namesMemory |= use >= VariableUse::Memory;
    if (use == VariableUse::None)
      return before == "." || before == "->";
    bool moves = before == "++" || before == "--" || after == "++" || after == "--" ||
                 (isAmong(after, assignments) && before != "*");
    return use < VariableUse::Pointer || (use == VariableUse::Pointer && !moves);
  }

  bool readCall(StringRef name) {
    using enum cuda::CallEffect::Kind;
    const cuda::CallEffect *effect = cuda::effectOfCall(name);
    if (!effect)
      return isLibrarys<FunctionDecl>(name, [](const FunctionDecl &function) {
        return function.getReturnType()->isArithmeticType() &&
               llvm::all_of(function.parameters(), [](const ParmVarDecl *parameter) {
                 return parameter->getType()->isArithmeticType();
               });
      });
    calls |= effect->kind == Harmless || effect->kind == Print;
    if (effect->kind != Instruction)
      return llvm::is_contained({Harmless, Print, SameValue, Minimum, Maximum}, effect->kind);
    Event event = cuda::effectOfInstruction(effect->instruction, 0).event;
    shuffles |= event.kind == Event::Kind::Shuffle;
    namesMemory |= event.kind == Event::Kind::Access;
    return event.kind == Event::Kind::Shuffle || event.kind == Event::Kind::Join ||
           event.mode == AccessMode::ReadOnlyCache;
  }

  bool isType(StringRef word) {
    return isAmong(word, typeWords) ||
           (word.ends_with("_t") &&
            isLibrarys<TypedefNameDecl>(word, [](const TypedefNameDecl &alias) {
              QualType type = alias.getUnderlyingType();
              return type->isArithmeticType() && !type.isVolatileQualified();
            }));
  }

  /// Whether the global namespace has a name, and all that it stands for there passes a test.
  template <class Declaration>
  bool isLibrarys(StringRef name, llvm::function_ref<bool(const Declaration &)> passes) {
    DeclContextLookupResult found =
        judge.ast.getTranslationUnitDecl()->lookup(&judge.ast.Idents.get(name));
    return !found.empty() && llvm::all_of(found, [&](const NamedDecl *one) {
      const auto *declaration = dyn_cast<Declaration>(one->getUnderlyingDecl());
      return declaration && passes(*declaration);
    });
  }

  VariationJudge &judge;
  const Stretch &stretch;
  Place place;
  llvm::StringSet<> declared;
  StringRef last; ///< The token before, within this branch.
  int depth = 0;
  bool isEmpty = true;
  bool isPartial = false;
  bool controlsFlow = false;
  bool namesMemory = false;
  bool assigns = false;
  bool shuffles = false;
  bool calls = false; ///< Something that only pauses or prints.
};

Variation VariationJudge::judge(const Stretch &stretch, Place place) {
  // A macro that names itself finds this answer.
  auto [entry, isNew] = verdicts.try_emplace({stretch, place}, Variation::Anything);
  if (isNew)
    entry->second = Reading(*this, stretch, place).run();
  return entry->second;
}

} // namespace fencelint::unseen
