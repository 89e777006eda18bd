#include "rewriter/parse/Inputs.h"

#include "rewriter/parse/LaunchBrackets.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace fencelint {
namespace {

/// Gives Clang the version that was hashed, whatever happens to the file afterwards.
class ReadFile : public llvm::vfs::File {
public:
  ReadFile(llvm::vfs::Status fileStatus, std::unique_ptr<llvm::MemoryBuffer> bytes)
      : fileStatus(std::move(fileStatus)), bytes(std::move(bytes)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return fileStatus; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(joinLaunchBrackets(bytes->getBuffer()), name);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status fileStatus;
  std::unique_ptr<llvm::MemoryBuffer> bytes;
};

} // namespace

uint64_t currentAnswer(Input::Question question, const std::string &path) {
  const Overlay none;
  RecordingFileSystem fileSystem(none);
  llvm::SmallString<256> real;
  if (question == Input::Question::Type)
    std::ignore = fileSystem.status(path);
  else if (question == Input::Question::Content)
    std::ignore = fileSystem.openFileForRead(path);
  else
    std::ignore = fileSystem.getRealPath(path, real);
  return fileSystem.take().back().answer;
}

void RecordingFileSystem::record(Input::Question question, const llvm::Twine &path,
                                 uint64_t answer) {
  std::string spelled = path.str();
  inputs.push_back({question, spelled.starts_with('/') ? spelled : absolutePath(spelled), answer});
}

llvm::ErrorOr<llvm::vfs::Status> RecordingFileSystem::overlaidStatus(const llvm::Twine &path) {
  llvm::ErrorOr<llvm::vfs::Status> result = ProxyFileSystem::status(path);
  const std::string *text = result ? overlay.find(result->getUniqueID()) : nullptr;
  return text ? llvm::vfs::Status::copyWithNewSize(*result, text->size()) : result;
}

llvm::ErrorOr<llvm::vfs::Status> RecordingFileSystem::status(const llvm::Twine &path) {
  llvm::ErrorOr<llvm::vfs::Status> result = overlaidStatus(path);
  record(Input::Question::Type, path, result ? 1 + static_cast<uint64_t>(result->getType()) : 0);
  return result;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
RecordingFileSystem::openFileForRead(const llvm::Twine &path) {
  auto read = [&]() -> llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> {
    llvm::ErrorOr<llvm::vfs::Status> fileStatus = overlaidStatus(path);
    if (!fileStatus)
      return fileStatus.getError();
    // Opening a pipe or reading a device might never end.
    if (!fileStatus->isRegularFile())
      return std::make_error_code(fileStatus->isDirectory() ? std::errc::is_a_directory
                                                            : std::errc::invalid_argument);
    auto bytes = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
    if (!bytes)
      return bytes.getError();
    inputs.back().answer = llvm::xxh3_64bits((*bytes)->getBuffer());
    if (const std::string *text = overlay.find(fileStatus->getUniqueID()))
      *bytes = llvm::MemoryBuffer::getMemBuffer(*text);
    return std::make_unique<ReadFile>(std::move(*fileStatus), std::move(*bytes));
  };
  record(Input::Question::Content, path, 0);
  return read();
}

std::error_code RecordingFileSystem::getRealPath(const llvm::Twine &path,
                                                 llvm::SmallVectorImpl<char> &output) {
  std::error_code failure = ProxyFileSystem::getRealPath(path, output);
  record(Input::Question::RealPath, path,
         failure ? 0 : llvm::xxh3_64bits(llvm::StringRef(output.data(), output.size())));
  return failure;
}

} // namespace fencelint
