// Shares the parse of common includes among files, by forking.

#pragma once

#include "rewriter/parse/Batch.h"

#include "clang/Lex/Pragma.h"

namespace fencelint {

/// Parses what a batch's files have in common once, then forks where they part.
///
/// Clang's main file is only a pragma. On meeting it, the process forks one child at a time for
/// each group of files whose next include is the same. A child reads the includes that its group
/// shares and meets the pragma again; alone with one file, it reads the rest of that file. Unlike
/// a precompiled header this needs no writing or loading, shares every common prefix, and keeps
/// what was seen of macros in the shared headers.
class ForkTree : public clang::PragmaHandler {
public:
  static constexpr llvm::StringLiteral mainFile = "#pragma fencelint_fork\n";

  ForkTree(const Batch &batch, RecordingFileSystem &fileSystem, int pipe);

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token &token) override;

  /// Work that is better done once than in every child. Optional.
  std::function<void()> beforeFork;

  /// Once the main file has been read, the pass that this process serves.
  const Pass &pass() const { return *served.front().pass; }

  /// Answers for the passes that this process serves, and ends it.
  [[noreturn]] void finish(PassResult result);
  [[noreturn]] void decline();

private:
  void forkUntilChild();
  size_t commonIncludes() const;
  void enterFile(clang::Preprocessor &preprocessor, clang::SourceLocation from);
  void sendInputs();
  void send(WorkerMessage::Kind kind, std::string payload = {}) const;

  const Batch &batch;
  RecordingFileSystem &fileSystem;
  int pipe;
  llvm::ArrayRef<Batch::Member> served;
  size_t includesRead = 0;
  std::vector<uint64_t> inputLists;
};

} // namespace fencelint
