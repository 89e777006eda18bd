// Judges, by its tokens, how much a piece of text that another build may lack or add can change.

#pragma once

#include "checks/unseen/NameIndex.h"

namespace fencelint::unseen {

/// How another build's code may differ. Each includes those before it.
enum class Variation {
  None,         ///< It may pause, print, or move values between lanes.
  Numbers,      ///< Constants may have other values, and it may read other data.
  Computations, ///< It may compute otherwise, and write other data.
  Anything,     ///< It may have other atomics, fences or barriers, or use them on other memory.
};

class VariationJudge {
public:
  VariationJudge(NameIndex &names, clang::ASTContext &ast) : names(names), ast(ast) {}

  /// Statements in a function, or a part of one.
  Variation ofCode(const Stretch &code) { return judge(code, Place::InFunction); }
  /// Declarations, whole functions among them.
  Variation ofDeclarations(const Stretch &code) { return judge(code, Place::Outside); }
  /// What follows the name in a `#define`.
  Variation ofMacro(const Stretch &body) { return judge(body, Place::InMacro); }
  /// An expression whose value is dropped.
  Variation ofArguments(const Stretch &arguments) { return judge(arguments, Place::InArguments); }

private:
  enum class Place { InFunction, Outside, InMacro, InArguments };
  class Reading;

  Variation judge(const Stretch &stretch, Place place);

  NameIndex &names;
  clang::ASTContext &ast;
  std::map<std::pair<Stretch, Place>, Variation> verdicts;
};

} // namespace fencelint::unseen
