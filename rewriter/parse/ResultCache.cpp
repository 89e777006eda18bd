#include "rewriter/parse/ResultCache.h"

#include "rewriter/parse/Serialization.h"
#include "rewriter/support/Files.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace fencelint {
namespace {

constexpr uint64_t maximumBytes = uint64_t(1) << 30;

std::string checksum(llvm::StringRef payload) {
  return llvm::formatv("{0:x-16}", llvm::xxh3_64bits(payload));
}

std::string inputsKey(uint64_t inputList) { return "inputs " + std::to_string(inputList); }

} // namespace

ResultCache::ResultCache(std::string folder) : folder(std::move(folder)) {
  if (this->folder.empty())
    return;
  toolHash =
      currentAnswer(Input::Question::Content, llvm::sys::fs::getMainExecutable(nullptr, nullptr)) ^
      llvm::xxh3_64bits(clang::getClangFullVersion());
  llvm::CachePruningPolicy policy;
  policy.MaxSizeBytes = maximumBytes;
  llvm::pruneCache(this->folder, policy);
}

std::string ResultCache::entryPath(llvm::StringRef key) const {
  std::string salted = std::to_string(toolHash) + " " + key.str();
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(salted));
  // pruneCache removes only files with this prefix.
  return llvm::formatv("{0}/llvmcache-{1:x-16}{2:x-16}", folder, hash.high64, hash.low64);
}

std::optional<std::string> ResultCache::load(llvm::StringRef key) const {
  std::string path = entryPath(key);
  std::optional<std::string> entry = llvm::expectedToOptional(readFile(path));
  if (!entry)
    return std::nullopt;
  auto [sum, payload] = llvm::StringRef(*entry).split('\n');
  return sum == checksum(payload) + checksum(key) ? std::optional(payload.str()) : std::nullopt;
}

void ResultCache::storeResult(llvm::StringRef key, llvm::StringRef encodedResult) {
  if (!folder.empty())
    llvm::consumeError(writeFile(entryPath(key), checksum(encodedResult) + checksum(key) + "\n" +
                                                     encodedResult.str()));
}

void ResultCache::storeInputs(llvm::StringRef encodedInputs) {
  storeResult(inputsKey(llvm::xxh3_64bits(encodedInputs)), encodedInputs);
}

bool ResultCache::isCurrent(uint64_t inputList) {
  auto [checked, isNew] = checkedLists.try_emplace(inputList, false);
  if (!isNew)
    return checked->second;
  std::string entry = load(inputsKey(inputList)).value_or("");
  llvm::StringRef bytes = entry;
  InputList inputs;
  return checked->second =
             decode(bytes, inputs) && llvm::all_of(inputs, [&](const Input &input) {
               auto [known, isNewQuestion] =
                   answers[static_cast<size_t>(input.question)].try_emplace(input.path);
               if (isNewQuestion)
                 known->second = currentAnswer(input.question, input.path);
               return known->second == input.answer;
             });
}

std::optional<PassResult> ResultCache::find(llvm::StringRef key) {
  if (folder.empty())
    return std::nullopt;
  std::string entry = load(key).value_or("");
  llvm::StringRef bytes = entry;
  PassResult result;
  if (!decode(bytes, result) ||
      !llvm::all_of(result.inputs, [&](uint64_t inputList) { return isCurrent(inputList); }))
    return std::nullopt;
  return result;
}

} // namespace fencelint
