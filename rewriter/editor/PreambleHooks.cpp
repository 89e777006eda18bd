// What the precompiled includes of a CUDA file keep for the checks.

#include "rewriter/editor/LenientDiagnostics.h"
#include "rewriter/editor/Symbols.h"

#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace fencelint {

using namespace clang;
using BuildPreamble = llvm::ErrorOr<PrecompiledPreamble>(const CompilerInvocation &,
                                                         const llvm::MemoryBuffer *, PreambleBounds,
                                                         IntrusiveRefCntPtr<DiagnosticsEngine>,
                                                         IntrusiveRefCntPtr<llvm::vfs::FileSystem>,
                                                         std::shared_ptr<PCHContainerOperations>,
                                                         bool, StringRef, PreambleCallbacks &);

namespace original {
BuildPreamble build FENCELINT_ORIGINAL(BUILD_PREAMBLE);
} // namespace original

namespace hook {
BuildPreamble build FENCELINT_HOOK(BUILD_PREAMBLE);
} // namespace hook

namespace {

/// Stores the text of the user's headers in the preamble. The checks read it, and the files on
/// disk may have changed by then.
class HeaderEmbedder : public PPCallbacks {
public:
  explicit HeaderEmbedder(SourceManager &sources) : sources(sources) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason, SrcMgr::CharacteristicKind kind, FileID,
                        SourceLocation) override {
    if (OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
        entry && !SrcMgr::isSystem(kind) && file != sources.getMainFileID())
      sources.setFileIsTransient(*entry);
  }

private:
  SourceManager &sources;
};

/// clangd's callbacks, but keeping each body that the analysis may enter: a fence or a barrier in a
/// skipped one would seem to be missing. Libraries' host code, the bulk, is still skipped.
class BodyKeeper : public PreambleCallbacks {
public:
  explicit BodyKeeper(PreambleCallbacks &stock) : stock(stock) {}

  bool shouldSkipFunctionBody(Decl *declaration) override {
    const FunctionDecl *function = declaration->getAsFunction();
    if (!instance->getSourceManager().isInSystemHeader(declaration->getLocation()) ||
        (function && function->hasAttr<CUDADeviceAttr>()))
      return false;
    return stock.shouldSkipFunctionBody(declaration);
  }

  void BeforeExecute(CompilerInstance &compiler) override {
    instance = &compiler;
    readAsNvccDoes(compiler);
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderEmbedder>(compiler.getSourceManager()));
    stock.BeforeExecute(compiler);
  }

  /// Clang would load every kept function after every edit, to look for deferred errors that a
  /// preamble does not store.
  void HandleTopLevelDecl(DeclGroupRef group) override {
    instance->getSema().DeclsToCheckForDeferredDiags.clear();
    stock.HandleTopLevelDecl(group);
  }

  void AfterExecute(CompilerInstance &compiler) override { stock.AfterExecute(compiler); }
  void AfterPCHEmitted(ASTWriter &writer) override { stock.AfterPCHEmitted(writer); }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override { return stock.createPPCallbacks(); }
  CommentHandler *getCommentHandler() override { return stock.getCommentHandler(); }

private:
  PreambleCallbacks &stock;
  CompilerInstance *instance = nullptr;
};

} // namespace

llvm::ErrorOr<PrecompiledPreamble>
hook::build(const CompilerInvocation &invocation, const llvm::MemoryBuffer *text,
            PreambleBounds bounds, IntrusiveRefCntPtr<DiagnosticsEngine> diagnostics,
            IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
            std::shared_ptr<PCHContainerOperations> containers, bool inMemory, StringRef storage,
            PreambleCallbacks &callbacks) {
  CompilerInvocation adjusted(invocation);
  BodyKeeper keeper(callbacks);
  bool isCuda = invocation.getLangOpts().CUDA;
  if (isCuda) {
    // What the kept bodies instantiate would otherwise be instantiated anew after every edit.
    adjusted.getLangOpts().PCHInstantiateTemplates = true;
    diagnostics->setClient(new LenientDiagnostics(*diagnostics->getClient()),
                           /*ShouldOwnClient=*/true);
  }
  return original::build(adjusted, text, bounds, std::move(diagnostics), std::move(files),
                         std::move(containers), inMemory, storage, isCuda ? keeper : callbacks);
}

} // namespace fencelint
