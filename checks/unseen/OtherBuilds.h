// How far an entry point may differ in a build with other macros or another architecture.

#pragma once

#include "checks/ir/EventGraph.h"
#include "checks/unseen/Overloads.h"
#include "checks/unseen/Variation.h"

namespace fencelint::unseen {

/// Follows the names in an entry point to every `#if`, macro and constant branch that bears on it.
class OtherBuilds {
public:
  OtherBuilds(const EventGraph &graph, clang::ASTContext &ast, clang::Preprocessor &preprocessor,
              NameIndex &names);

  Variation variationOf(unsigned entry);
  /// The text of an entry point and of the functions that it was seen to call.
  std::vector<Stretch> textOf(unsigned entry);
  /// Whether any entry point runs a function, or an instantiation of it.
  bool isRun(const clang::FunctionDecl &function) const;

private:
  using Bodies = std::map<clang::SourceLocation, const clang::FunctionDecl *>;

  bool isChosenMacro(llvm::StringRef name, const Stretch &user);
  Variation ofConstantBranch(const ConstantBranch &branch);
  Variation ofName(llvm::StringRef name, const Stretch &entry);
  Variation ofArguments(llvm::StringRef callee, const Stretch &arguments);
  std::vector<Stretch> choicesAround(const Definition &definition, const Stretch &user);
  Variation ofContents(const Stretch &stretch, bool isFunction);
  bool mayChooseOtherCode(const llvm::StringSet<> &reached, unsigned entry);

  const EventGraph &graph;
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  NameIndex &names;
  VariationJudge judge;
  Overloads overloads;
  std::vector<Bodies> bodies; ///< By entry point.
  std::set<clang::SourceLocation> allBodies;
  std::map<unsigned, Variation> variations;
  std::map<Stretch, Variation> contents;
  bool choosesNamespace = false;
};

} // namespace fencelint::unseen
