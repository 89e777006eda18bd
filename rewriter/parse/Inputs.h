// Records what a pass asked of the file system, so that its result can be cached.

#pragma once

#include "rewriter/parse/Overlay.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <string>
#include <vector>

namespace fencelint {

/// A question that Clang asked of the file system, and a hash of the answer. Failed lookups count
/// too: a new header earlier on the include path changes the result.
struct Input {
  enum class Question : unsigned { Type, Content, RealPath };

  Question question;
  std::string path;
  uint64_t answer;
};

/// Stored once, however many passes share it.
using InputList = std::vector<Input>;

/// The answer that the file system gives now.
uint64_t currentAnswer(Input::Question question, const std::string &path);

/// The real file system under an overlay, keeping a list of what the real one is asked.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit RecordingFileSystem(const Overlay &overlay)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), overlay(overlay) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  std::error_code getRealPath(const llvm::Twine &path,
                              llvm::SmallVectorImpl<char> &output) override;
  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  /// What was asked since the last call.
  InputList take() { return std::exchange(inputs, {}); }

private:
  void record(Input::Question question, const llvm::Twine &path, uint64_t answer);

  llvm::ErrorOr<llvm::vfs::Status> overlaidStatus(const llvm::Twine &path);

  const Overlay &overlay;
  InputList inputs;
};

} // namespace fencelint
