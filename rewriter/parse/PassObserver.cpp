#include "rewriter/parse/PassObserver.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StableHashing.h"

namespace fencelint {

using namespace clang;

namespace {

bool maySynchronise(const Token &token) {
  if (token.isNot(tok::identifier))
    return token.isOneOf(tok::kw_volatile, tok::kw_asm);
  StringRef name = token.getIdentifierInfo()->getName();
  return name.starts_with("atomic") || name.starts_with("__threadfence") ||
         name.starts_with("__nv_atomic") || name == "make_atomic_ref";
}

} // namespace

class PassObserver::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(PassObserver &observer) : observer(observer) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    StringRef path = observer.userFiles.path(file);
    observer.inProjectFile = !path.empty();
    if (observer.inProjectFile && reason == LexedFileChangeReason::EnterFile)
      observer.filesRead[path.str()] = llvm::xxh3_64bits(observer.sources.getBufferData(file));
  }

private:
  PassObserver &observer;
};

PassObserver::PassObserver(Preprocessor &preprocessor, Pass::Kind kind,
                           UserFiles::Predicate isProjects)
    : sources(preprocessor.getSourceManager()), userFiles(sources, std::move(isProjects)),
      tokenFacts(preprocessor, userFiles) {
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
  preprocessor.setTokenWatcher([this, kind](const Token &token) {
    tokenFacts.observe(token);
    synchronises |= inProjectFile && maySynchronise(token);
    if (kind == Pass::Kind::Scan && inProjectFile)
      addToFingerprint(token);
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
                    .bracketsBalance = tokenFacts.depth() == 0,
                    .synchronises = synchronises,
                    .sites = tokenFacts.macroViews()};
  for (const TokenFacts::Name &name : tokenFacts.parsedNames())
    result.activeNames.push_back(*tokenFacts.position(name.location));
  llvm::sort(result.activeNames);
  result.activeNames.erase(llvm::unique(result.activeNames), result.activeNames.end());
  return result;
}

} // namespace fencelint
