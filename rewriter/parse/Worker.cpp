// Runs Clang and the analysis in a worker process.

#include "checks/driver/Driver.h"
#include "rewriter/parse/ForkTree.h"
#include "rewriter/parse/NvccLeniency.h"
#include "rewriter/parse/PassObserver.h"
#include "rewriter/parse/TemplateCensus.h"
#include "rewriter/support/Files.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

#include <deque>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace fencelint {
namespace {

using namespace clang;

constexpr rlim_t memoryLimit = rlim_t(8) << 30;
constexpr size_t mostErrors = 10'000;

bool isProjectFile(const Batch &batch, StringRef realPath) {
  return llvm::none_of(batch.systemFolders,
                       [&](StringRef folder) { return isWithin(realPath, folder); });
}

/// Lets a scan read only the directives of system headers.
class SystemDirectives : public DependencyDirectivesGetter {
public:
  SystemDirectives(const Batch &batch, SourceManager &sources) : batch(batch), sources(sources) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return std::make_unique<SystemDirectives>(batch, sources);
  }

  std::optional<ArrayRef<dependency_directives_scan::Directive>>
  operator()(FileEntryRef file) override {
    if (isProjectFile(batch, sources.getFileManager().getCanonicalName(file)))
      return std::nullopt;
    std::optional<llvm::MemoryBufferRef> bytes = sources.getMemoryBufferForFileOrNone(file);
    Scanned &scanned = files.emplace_back();
    if (!bytes ||
        scanSourceForDependencyDirectives(bytes->getBuffer(), scanned.tokens, scanned.directives))
      return std::nullopt;
    return scanned.directives;
  }

private:
  struct Scanned {
    SmallVector<dependency_directives_scan::Token, 0> tokens;
    SmallVector<dependency_directives_scan::Directive, 0> directives;
  };

  const Batch &batch;
  SourceManager &sources;
  std::deque<Scanned> files;
};

class ErrorList : public DiagnosticConsumer {
public:
  ErrorList(const Batch &batch, ForkTree &tree) : batch(batch), tree(tree) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error || nvccOnlyWarns(diagnostic) || isFull())
      return;
    if (!batch.exact)
      tree.decline();
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    PassError &error = list.emplace_back(PassError{.message = message.str().str()});

    if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid())
      return;
    FullSourceLoc at =
        FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()).getFileLoc();
    if (OptionalFileEntryRef file = at.getFileEntryRef())
      error = {realPath(file->getName()), at.getLineNumber(), at.getColumnNumber(), error.message};
  }

  bool isFull() const { return list.size() == mostErrors; }

  std::vector<PassError> list;

private:
  const Batch &batch;
  ForkTree &tree;
};

/// Unlike `LexTokensUntilEOF`, this does not stop at a stray character.
void preprocessAll(Preprocessor &preprocessor) {
  preprocessor.EnterMainSourceFile();
  for (Token token; preprocessor.Lex(token), token.isNot(tok::eof);) {
  }
}

/// One pass, from the start of a batch to the end of whichever file this process comes to serve.
class PassAction : public ASTFrontendAction {
public:
  PassAction(const Batch &batch, ForkTree &tree, const ErrorList &errors)
      : batch(batch), kind(batch.members.front().pass->kind), tree(tree), errors(errors) {}

private:
  bool usesPreprocessorOnly() const override { return kind == Pass::Kind::Scan; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<TemplateCensus>();
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.AddPragmaHandler(&tree);
    readAsNvccDoes(compiler);
    PassObserver observer(preprocessor, kind,
                          [&](FileID, StringRef path) { return isProjectFile(batch, path); });
    SystemDirectives directives(batch, compiler.getSourceManager());

    if (kind != Pass::Kind::Scan) {
      // Clang leaves what the headers instantiate to the end, where every child would repeat it.
      if (!batch.exact)
        tree.beforeFork = [&] {
          compiler.getSema().PerformPendingInstantiations(/*LocalOnly=*/false, /*AtEndOfTU=*/false);
        };
      ASTFrontendAction::ExecuteAction();
    } else {
      if (!batch.exact)
        preprocessor.setDependencyDirectivesGetter(directives);
      preprocessAll(preprocessor);
    }

    // A shared include that opens a namespace belongs to the file, which must then be read alone.
    for (FileID includer : observer.facts().fragmentIncluders())
      if (!batch.exact && !compiler.getSourceManager().getFileEntryRefForID(includer))
        tree.decline();

    PassResult result = observer.result();
    result.errors = errors.list;
    result.isCutShort = errors.isFull();
    if (kind == Pass::Kind::Parse)
      analyse(observer, result);
    tree.finish(std::move(result));
  }

  void analyse(PassObserver &observer, PassResult &result) {
    CompilerInstance &compiler = getCompilerInstance();
    ASTContext &ast = compiler.getASTContext();
    source::UserFiles &files = observer.files();
    files.markThirdParty(tree.pass().thirdParty);
    // The host pass sees device code without the branches that matter.
    bool isDevice = compiler.getLangOpts().CUDAIsDevice;
    bool seesKernels = isDevice && result.errors.empty();
    driver::UnitAnalysis found = driver::analyseUnit(
        ast, compiler.getPreprocessor(), observer.facts(), files,
        {.resolvesLegacyNames = !result.activeNames.empty(),
         .targets = isDevice ? driver::TargetCheck::ListDemands : driver::TargetCheck::None,
         .kernels = seesKernels ? batch.kernels : KernelAnalysis::None,
         .launches = tree.pass().launches});
    result.launches = std::move(found.launches);
    result.openKernels = std::move(found.openKernels);
    result.sites = std::move(found.sites);
    result.demands = std::move(found.demands);
    result.faults = std::move(found.inKernels);
    if (seesKernels)
      result.templates = static_cast<TemplateCensus &>(compiler.getASTConsumer()).take(ast, files);
  }

  const Batch &batch;
  Pass::Kind kind;
  ForkTree &tree;
  const ErrorList &errors;
};

/// A crash is reported in one line, with no stack dump and no core file.
void isolateProcess() {
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  rlimit memory{memoryLimit, memoryLimit};
  rlimit core{0, 0};
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CORE, &core);
}

} // namespace

void runBatch(const Batch &batch, int pipe) {
  isolateProcess();
  const Pass &pass = *batch.members.front().pass;
  // A build folder that is gone matters only if a path is relative to it, which Clang will say.
  std::ignore = llvm::sys::fs::set_current_path(pass.directory);
  auto fileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(*batch.overlay);
  ForkTree tree(batch, *fileSystem, pipe);
  ErrorList errors(batch, tree);

  std::vector<const char *> arguments;
  arguments.reserve(pass.arguments.size());
  for (const std::string &argument : pass.arguments)
    arguments.push_back(argument.c_str());
  DiagnosticOptions driverOptions;
  CreateInvocationOptions options;
  options.VFS = fileSystem;
  options.Diags = CompilerInstance::createDiagnostics(*fileSystem, driverOptions, &errors, false);
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, options);

  if (invocation && errors.list.empty()) {
    auto &inputs = invocation->getFrontendOpts().Inputs;
    inputs = {{llvm::MemoryBufferRef(ForkTree::mainFile, "<batch>"), inputs.front().getKind()}};
    CompilerInstance compiler(invocation);
    compiler.setVirtualFileSystem(fileSystem);
    compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
    // After a fatal error Clang reads no more headers, and we must know which the file reaches.
    compiler.getDiagnostics().setFatalsAsError(true);
    PassAction action(batch, tree, errors);
    compiler.ExecuteAction(action);
  }
  if (errors.list.empty())
    errors.list.push_back({.message = "Clang rejects the flags"});
  tree.finish({.errors = errors.list, .isCutShort = true});
}

} // namespace fencelint
