// What each name in the user's files may stand for, in this build or in another.

#pragma once

#include "checks/source/UserFiles.h"
#include "checks/unseen/Stretch.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>
#include <set>

namespace clang {
class ASTContext;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace fencelint::unseen {

struct Definition {
  enum class Kind { Macro, Function, Class, Other };

  Kind kind;
  Stretch tokens;                                ///< Of a macro, those after its name.
  const clang::FunctionDecl *function = nullptr; ///< Null too in a branch that was not compiled.
  bool isTemplate = false;
  bool isIncludedByChoice = false; ///< Its file is included under an `#if`.
};

/// The most that using a variable of some name can do.
enum class VariableUse {
  None, ///< There is no such variable.
  Constant,
  Local,    ///< Computes with a thread's own numbers.
  Memory,   ///< Makes an ordinary access.
  Pointer,  ///< Makes one, or picks where others go.
  Anything, ///< It is volatile, or of a class with code of its own.
};

/// Goes by spelling alone, so a name stands for everything that is spelled like it.
class NameIndex {
public:
  NameIndex(clang::ASTContext &ast, clang::Preprocessor &preprocessor, source::UserFiles &files);

  /// Empty outside the user's files.
  Stretch stretchOf(clang::SourceRange range);
  llvm::ArrayRef<Stretch> choicesIn(const source::SourceText &text);
  /// The user's files, without the headers in which CUDA declares its atomics.
  std::vector<const source::SourceText *> texts();

  /// Whether anything at all in the user's files may differ in another build.
  bool dependsOnBuild();
  /// Whether a name is a macro of the command line or of the architecture.
  bool isSetByBuild(llvm::StringRef name) const;
  /// Whether a location's file, or one that includes it, is included under an `#if`.
  bool isIncludedByChoice(clang::SourceLocation location);
  /// Whether a word that is written at a location would be expanded, in this build or another.
  bool mayBeMacro(llvm::StringRef word, clang::SourceLocation location, bool isCalled = true);
  bool isOutsideMacroBodies(clang::SourceLocation location) const;

  std::vector<Definition> definitionsOf(llvm::StringRef name);
  VariableUse useOf(llvm::StringRef name) const { return variables.lookup(name); }

  /// Visits a stretch's tokens, but not the compiled functions that lie wholly within it.
  void visitOwnTokens(const Stretch &stretch, llvm::function_ref<void(size_t)> visit);
  /// The names in some stretches, in what those stand for, and so on.
  llvm::StringSet<> namesReachedFrom(std::vector<Stretch> work);

  /// The name by which a call to a function shows. For a constructor or an operator, its class's.
  static std::string nameOf(const clang::FunctionDecl &function);

  std::vector<const clang::FunctionDecl *> deviceFunctions; ///< As written, lambdas among them.
  /// Those that are called by way of a pointer or a virtual call, or are only declared.
  std::vector<const clang::FunctionDecl *> calledOutOfSight;
  std::vector<const clang::FunctionDecl *> namedLikeLegacy;
  std::deque<source::SourceText> skippedIncludes;

private:
  class Collector;

  void addFromTokens(const source::SourceText &text);
  void addMacros(const source::SourceText &text, bool byChoice);
  void addUncompiled(const Stretch &choice, bool byChoice);

  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  source::UserFiles &files;
  llvm::StringMap<std::vector<Definition>> definitions;
  llvm::StringMap<VariableUse> variables;

  std::set<Stretch> functions;
  std::map<const source::SourceText *, std::vector<Stretch>> choices;
  std::set<const source::SourceText *> indexed;
  std::optional<bool> hasChoices;
};

} // namespace fencelint::unseen
