#include "rewriter/survey/SourceFiles.h"

#include "checks/cuda/Operations.h"
#include "rewriter/parse/LaunchBrackets.h"
#include "rewriter/support/Files.h"
#include "rewriter/survey/Inventory.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/xxhash.h"

namespace fencelint {

SourceFiles::File &SourceFiles::file(const std::string &path) {
  auto [entry, isNew] = files.try_emplace(path);
  File &file = entry->second;
  if (!isNew)
    return file;
  llvm::handleAllErrors(readFile(path).moveInto(file.bytes), [&](const llvm::FileError &error) {
    file.problem = error.messageWithoutFileInfo();
  });
  if (llvm::hasUTF16ByteOrderMark({file.bytes.data(), file.bytes.size()}))
    file.problem = "the file is in UTF-16, which Clang does not read; save it as UTF-8";
  file.hash = llvm::xxh3_64bits(joinLaunchBrackets(file.bytes));
  return file;
}

const source::SourceText &SourceFiles::text(const std::string &path) {
  File &entry = file(path);
  if (!entry.text)
    entry.text.emplace(path, entry.bytes);
  return *entry.text;
}

const edit::Sites &SourceFiles::inventory(const std::string &path) {
  File &entry = file(path);
  if (!entry.inventory) {
    entry.inventory =
        cuda::mentionsLegacyName(entry.bytes) ? takeInventory(text(path)) : edit::Sites();
  }
  return *entry.inventory;
}

bool SourceFiles::mayHoldCalls(const std::string &path) {
  return llvm::any_of(inventory(path), [](const auto &entry) {
    return !entry.second.foreign && entry.second.refusal != edit::Refusal::InString;
  });
}

} // namespace fencelint
