// What the event graph does not show: other builds of its kernels, and other callers of its
// helpers.

#pragma once

#include "checks/unseen/FixedTypes.h"
#include "checks/unseen/OtherBuilds.h"

namespace fencelint::unseen {

/// Reads the user's text on the first question, since most units are asked none.
class UnseenCode {
public:
  UnseenCode(const EventGraph &graph, clang::ASTContext &ast, clang::Preprocessor &preprocessor,
             source::UserFiles &files, bool isWholeProgram)
      : isWholeProgram(isWholeProgram), graph(graph), ast(ast), preprocessor(preprocessor),
        files(files) {}

  Variation variationOf(unsigned entry) { return builds().variationOf(entry); }
  bool hasFixedType(const clang::Expr &value) { return unseen::hasFixedType(value, names()); }
  bool mayBeMacro(llvm::StringRef word, clang::SourceLocation location) {
    return names().mayBeMacro(word, location);
  }
  /// Whether another unit can call a function: by including its file, or through the device linker.
  bool isOpenToOtherUnits(const clang::FunctionDecl &function) const;
  /// Whether a function may be run in a way that no entry point shows.
  bool hasUnseenCaller(const clang::FunctionDecl &function);
  /// Whether device code that no entry point shows names a variable.
  bool isNamedOutOfSight(llvm::StringRef variable) { return unseenNames().contains(variable); }
  /// Every name in code that is out of sight, and the functions that are defined elsewhere.
  std::vector<std::string> unfollowedFunctions();
  /// Whether the text shows any way to share memory with the host or another GPU.
  bool mayShareMemory();
  /// Whether it may have managed or pinned memory, which every GPU of the process can reach.
  bool mayMapHostMemory();
  /// Whether it may open one GPU's memory to another.
  bool mayMapPeerMemory();
  bool maySelectDevice();
  /// Whether it starts threads, of which it is not followed what they do beside a launch.
  bool mayStartThreads();
  std::vector<const source::SourceText *> texts() { return names().texts(); }

  /// The user has said that no caller is outside the units of this run.
  const bool isWholeProgram;

private:
  bool spellsAny(llvm::ArrayRef<llvm::StringRef> signs);
  NameIndex &names();
  OtherBuilds &builds();
  bool isExported(const clang::FunctionDecl &function) const;
  const llvm::StringSet<> &unseenNames();

  const EventGraph &graph;
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  source::UserFiles &files;
  std::optional<NameIndex> index;
  std::optional<OtherBuilds> otherBuilds;

  std::optional<llvm::StringSet<>> reached;
};

} // namespace fencelint::unseen
