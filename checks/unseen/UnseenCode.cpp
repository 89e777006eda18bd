#include "checks/unseen/UnseenCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

bool isPlainKernel(const FunctionDecl &function) {
  return function.hasAttr<CUDAGlobalAttr>() && !function.isTemplated() &&
         !function.isTemplateInstantiation();
}

const CXXMethodDecl *asLambda(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->isLambda() ? method : nullptr;
}

} // namespace

NameIndex &UnseenCode::names() { return index ? *index : index.emplace(ast, preprocessor, files); }

OtherBuilds &UnseenCode::builds() {
  return otherBuilds ? *otherBuilds : otherBuilds.emplace(graph, ast, preprocessor, names());
}

bool UnseenCode::isOpenToOtherUnits(const FunctionDecl &function) const {
  const SourceManager &sources = ast.getSourceManager();
  FileID file = sources.getFileID(sources.getExpansionLoc(function.getLocation()));
  return !sources.isInMainFile(sources.getLocForStartOfFile(file)) ||
         !files.path(file).ends_with_insensitive(".cu") ||
         (ast.getLangOpts().GPURelocatableDeviceCode && !function.hasAttr<CUDAGlobalAttr>() &&
          function.isExternallyVisible() && !function.isInlined());
}

bool UnseenCode::isExported(const FunctionDecl &function) const {
  return !isWholeProgram && !isPlainKernel(function) && !asLambda(function) &&
         isOpenToOtherUnits(function);
}

const llvm::StringSet<> &UnseenCode::unseenNames() {
  if (reached)
    return *reached;
  std::vector<Stretch> roots;
  auto add = [&](const FunctionDecl *function) {
    function = function->getDefinition() ? function->getDefinition() : function;
    roots.push_back(names().stretchOf(function->getSourceRange()));
  };
  for (const FunctionDecl *function : names().deviceFunctions)
    if (builds().isRun(*function)
            ? isExported(*function) && ast.getLangOpts().GPURelocatableDeviceCode
            : !isWholeProgram || asLambda(*function) || isPlainKernel(*function))
      add(function);
  llvm::for_each(names().calledOutOfSight, add);
  llvm::for_each(graph.tooLarge, add);
  for (const source::SourceText *text : names().texts())
    llvm::append_range(roots, names().choicesIn(*text));
  for (const source::SourceText &text : names().skippedIncludes)
    roots.push_back({&text, 0, text.tokens().size()});
  for (auto [number, entry] : llvm::enumerate(graph.entries))
    if (entry.kind != Entry::Kind::Host && variationOf(number) == Variation::Anything)
      llvm::append_range(roots, builds().textOf(number));
  reached = names().namesReachedFrom(roots);
  for (const FunctionDecl *function : names().calledOutOfSight)
    reached->insert(NameIndex::nameOf(*function));
  // No token shows the call of a free operator.
  if (!roots.empty())
    reached->insert("operator");
  return *reached;
}

bool UnseenCode::hasUnseenCaller(const FunctionDecl &function) {
  if (isPlainKernel(function) || !files.holds(function.getLocation()))
    return false;
  if (const CXXMethodDecl *lambda = asLambda(function)) {
    const auto *outer = dyn_cast<FunctionDecl>(lambda->getParent()->getDeclContext());
    return !outer || (!outer->hasAttr<CUDADeviceAttr>() && !outer->hasAttr<CUDAGlobalAttr>()) ||
           hasUnseenCaller(*outer);
  }
  // Not all of the host's code is followed.
  const auto *host = function.getAttr<CUDAHostAttr>();
  return (host && !host->isImplicit()) || isExported(function) ||
         unseenNames().contains(NameIndex::nameOf(function));
}

std::vector<std::string> UnseenCode::unfollowedFunctions() {
  std::set<std::string> found;
  for (StringRef name : unseenNames().keys())
    found.insert(name.str());
  return {found.begin(), found.end()};
}

bool UnseenCode::spellsAny(llvm::ArrayRef<StringRef> signs) {
  return llvm::any_of(names().texts(), [&](const source::SourceText *text) {
    return llvm::any_of(signs, [&](StringRef sign) { return text->bytes().contains(sign); });
  });
}

bool UnseenCode::mayShareMemory() {
  return mayMapHostMemory() || spellsAny({"cuMem", "Ipc", "Peer", "SetDevice", "nvshmem"});
}

bool UnseenCode::mayMapHostMemory() {
  return spellsAny({"Managed", "__managed__", "cudaHost", "MallocHost"});
}

bool UnseenCode::maySelectDevice() { return spellsAny({"SetDevice", "cuCtxSet", "cuCtxPush"}); }

bool UnseenCode::mayMapPeerMemory() {
  return spellsAny({"IpcOpenMem", "IpcGetMem", "EnablePeerAccess", "MemSetAccess", "PoolSetAccess",
                    "PoolImport", "ImportExternalMemory", "cuMulticast", "nvshmem"});
}

bool UnseenCode::mayStartThreads() {
  return spellsAny({"<thread>", "::thread ", "::thread(", "::thread>", "jthread", "<future>",
                    "::async", "pthread_create", "pragma omp", "tbb"});
}

} // namespace fencelint::unseen
