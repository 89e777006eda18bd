// The parse of the open file, which accepts what the command accepts.

#include "checks/plugin/UnitFindings.h"
#include "rewriter/editor/LenientDiagnostics.h"
#include "rewriter/editor/Symbols.h"
#include "rewriter/parse/LaunchBrackets.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Tooling/Syntax/Tokens.h"

namespace fencelint {

using namespace clang;
using PrepareCompiler = std::unique_ptr<CompilerInstance>(std::unique_ptr<CompilerInvocation>,
                                                          const PrecompiledPreamble *,
                                                          std::unique_ptr<llvm::MemoryBuffer>,
                                                          IntrusiveRefCntPtr<llvm::vfs::FileSystem>,
                                                          DiagnosticConsumer &);

namespace original {
PrepareCompiler prepare FENCELINT_ORIGINAL(PREPARE_COMPILER);
syntax::TokenBuffer consume(syntax::TokenCollector *) FENCELINT_ORIGINAL(CONSUME_TOKENS);
} // namespace original

namespace hook {
PrepareCompiler prepare FENCELINT_HOOK(PREPARE_COMPILER);
syntax::TokenBuffer consume(syntax::TokenCollector *) FENCELINT_HOOK(CONSUME_TOKENS);
} // namespace hook

std::unique_ptr<CompilerInstance> hook::prepare(std::unique_ptr<CompilerInvocation> invocation,
                                                const PrecompiledPreamble *preamble,
                                                std::unique_ptr<llvm::MemoryBuffer> text,
                                                IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                DiagnosticConsumer &consumer) {
  bool isCuda = invocation->getLangOpts().CUDA;
  if (isCuda)
    text = llvm::MemoryBuffer::getMemBufferCopy(joinLaunchBrackets(text->getBuffer()),
                                                text->getBufferIdentifier());
  std::unique_ptr<CompilerInstance> compiler = original::prepare(
      std::move(invocation), preamble, std::move(text), std::move(files), consumer);
  if (compiler && isCuda)
    compiler->getDiagnostics().setClient(new LenientDiagnostics(consumer, compiler.get()),
                                         /*ShouldOwnClient=*/true);
  return compiler;
}

/// Runs after the parse and before the checks.
syntax::TokenBuffer hook::consume(syntax::TokenCollector *collector) {
  syntax::TokenBuffer tokens = original::consume(collector);
  plugin::UnitFindings::replay(tokens.expandedTokens());
  return tokens;
}

} // namespace fencelint
