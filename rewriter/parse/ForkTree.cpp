#include "rewriter/parse/ForkTree.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/xxhash.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fencelint {
namespace {

bool sameInclude(const Batch::Member &a, const Batch::Member &b, size_t line) {
  return line < a.includes.lines.size() && line < b.includes.lines.size() &&
         a.includes.lines[line].directive == b.includes.lines[line].directive;
}

} // namespace

pid_t forkWorker() {
  pid_t child = fork();
  if (child == 0)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  return child;
}

std::optional<WorkerMessage::Kind> awaitWorker(pid_t worker) {
  int status = 0;
  if (worker < 0 || llvm::sys::RetryAfterSignal(-1, waitpid, worker, &status, 0) < 0)
    return WorkerMessage::Kind::Crashed;
  if (status == 0)
    return std::nullopt;
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? WorkerMessage::Kind::TimedOut
                                                            : WorkerMessage::Kind::Crashed;
}

ForkTree::ForkTree(const Batch &batch, RecordingFileSystem &fileSystem, int pipe)
    : PragmaHandler("fencelint_fork"), batch(batch), fileSystem(fileSystem), pipe(pipe),
      served(batch.members) {
  alarm(batch.secondsLimit);
}

void ForkTree::HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                            clang::Token &) {
  preprocessor.DiscardUntilEndOfDirective();
  if (served.size() > 1)
    forkUntilChild();
  if (served.size() == 1)
    return enterFile(preprocessor, introducer.Loc);

  std::string text;
  for (size_t common = commonIncludes(); includesRead < common; ++includesRead)
    text += served.front().includes.lines[includesRead].directive;
  text += mainFile;
  clang::FileID shared = preprocessor.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(text, "<shared includes>"));
  preprocessor.EnterSourceFile(shared, nullptr, introducer.Loc);
}

void ForkTree::forkUntilChild() {
  if (beforeFork)
    beforeFork();
  unsigned secondsLeft = alarm(0);
  sendInputs();
  for (llvm::ArrayRef<Batch::Member> waiting = served; !waiting.empty();
       waiting = waiting.drop_front(served.size())) {
    size_t size = 1;
    while (!batch.exact && size < waiting.size() &&
           sameInclude(waiting.front(), waiting[size], includesRead))
      ++size;
    served = waiting.take_front(size);
    pid_t child = forkWorker();
    if (child == 0) {
      alarm(secondsLeft);
      return;
    }
    if (std::optional<WorkerMessage::Kind> failure = awaitWorker(child))
      send(*failure);
  }
  _exit(0);
}

size_t ForkTree::commonIncludes() const {
  size_t count = includesRead;
  while (sameInclude(served.front(), served.back(), count))
    ++count;
  return count;
}

void ForkTree::enterFile(clang::Preprocessor &preprocessor, clang::SourceLocation from) {
  const Batch::Member &member = served.front();
  clang::SourceManager &sources = preprocessor.getSourceManager();
  auto entry = sources.getFileManager().getFileRef(member.pass->file(), /*OpenFile=*/true);
  if (!entry) {
    preprocessor.Diag(clang::SourceLocation(), clang::diag::err_cannot_open_file)
        << member.pass->file() << llvm::toString(entry.takeError());
    return;
  }
  // Clang does this for a main file, and relies on it to look for headers beside the file.
  preprocessor.markIncluded(*entry);
  clang::FileID file = sources.createFileID(*entry, {}, clang::SrcMgr::C_User);
  if (preprocessor.EnterSourceFile(file, nullptr, from) || includesRead == 0)
    return;
  if (llvm::xxh3_64bits(sources.getBufferData(file)) != member.includes.fileHash)
    decline();
  static_cast<clang::Lexer *>(preprocessor.getCurrentLexer())
      ->seek(member.includes.lines[includesRead - 1].end, /*IsAtStartOfLine=*/true);
}

void ForkTree::sendInputs() {
  std::string inputs = encode(fileSystem.take());
  inputLists.push_back(llvm::xxh3_64bits(inputs));
  send(WorkerMessage::Kind::Inputs, std::move(inputs));
}

void ForkTree::send(WorkerMessage::Kind kind, std::string payload) const {
  WorkerMessage message{kind, {}, std::move(payload)};
  for (const Batch::Member &member : served)
    message.passes.push_back(member.index);
  llvm::raw_fd_ostream(pipe, /*shouldClose=*/false) << encode(message);
}

void ForkTree::finish(PassResult result) {
  alarm(0);
  sendInputs();
  result.inputs = inputLists;
  send(WorkerMessage::Kind::Result, encode(result));
  _exit(0);
}

void ForkTree::decline() {
  alarm(0);
  send(WorkerMessage::Kind::Declined);
  _exit(0);
}

} // namespace fencelint
