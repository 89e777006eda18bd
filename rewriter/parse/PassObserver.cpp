#include "rewriter/parse/PassObserver.h"

#include "rewriter/parse/CompilerBranches.h"
#include "rewriter/parse/TakenBranches.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StableHashing.h"

namespace fencelint {

using namespace clang;

namespace {

/// The attribute that `__device__` or `__global__` expands to.
bool marksDeviceCode(const Token &token) {
  return token.is(tok::identifier) && token.getLocation().isMacroID() &&
         llvm::is_contained({"device", "global"}, token.getIdentifierInfo()->getName());
}

} // namespace

class PassObserver::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(PassObserver &observer) : observer(observer) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    StringRef path = observer.projectFile = observer.userFiles.path(file);
    if (!path.empty() && reason == LexedFileChangeReason::EnterFile)
      observer.filesRead[path.str()] = llvm::xxh3_64bits(observer.sources.getBufferData(file));
  }

private:
  PassObserver &observer;
};

PassObserver::PassObserver(Preprocessor &preprocessor, Pass::Kind kind,
                           source::UserFiles::Predicate isProjects)
    : sources(preprocessor.getSourceManager()), userFiles(sources, std::move(isProjects)),
      tokenFacts(preprocessor, userFiles) {
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
  if (kind == Pass::Kind::Scan) {
    watchCompilerBranches(preprocessor, userFiles, skippedByClang);
    watchTakenBranches(preprocessor, userFiles, takenBranches);
  }
  preprocessor.setTokenWatcher([this, kind](const Token &token) {
    tokenFacts.observe(token);
    if (kind != Pass::Kind::Scan || projectFile.empty())
      return;
    addToFingerprint(token);
    if (marksDeviceCode(token))
      filesWithDeviceCode.insert(projectFile);
  });
}

void PassObserver::addToFingerprint(const Token &token) {
  if (token.isAnnotation() || token.is(tok::eof))
    return;
  // What a system macro such as `assert` expands to differs between passes and decides nothing.
  // Numbers do count: `__CUDA_ARCH__` can select a specialisation.
  if (token.getLocation().isMacroID() && token.isNot(tok::numeric_constant) &&
      userFiles.path(sources.getFileID(sources.getSpellingLoc(token.getLocation()))).empty())
    return;
  StringRef spelling;
  if (token.isLiteral())
    spelling = {token.getLiteralData(), token.getLength()};
  else if (const IdentifierInfo *identifier = token.getIdentifierInfo())
    spelling = identifier->getName();
  fingerprint = llvm::stable_hash_combine(fingerprint, static_cast<uint64_t>(token.getKind()),
                                          llvm::xxh3_64bits(spelling));
}

PassResult PassObserver::result() {
  PassResult result{.files = filesRead,
                    .fingerprint = fingerprint,
                    .filesWithDeviceCode = {filesWithDeviceCode.begin(), filesWithDeviceCode.end()},
                    .skippedByClang = skippedByClang,
                    .takenBranches = {takenBranches.begin(), takenBranches.end()},
                    .sites = tokenFacts.macroViews()};
  for (const edit::TokenFacts::Name &name : tokenFacts.parsedNames())
    result.activeNames.push_back(*tokenFacts.position(name.location));
  llvm::sort(result.activeNames);
  result.activeNames.erase(llvm::unique(result.activeNames), result.activeNames.end());
  return result;
}

} // namespace fencelint
