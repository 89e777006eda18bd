#include "rewriter/parse/Overlay.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FileSystem.h"

namespace fencelint {

void Overlay::replace(const std::string &path, std::string bytes) {
  digest = llvm::stable_hash_combine(digest, llvm::xxh3_64bits(path), llvm::xxh3_64bits(bytes));
  if (llvm::sys::fs::UniqueID file; !llvm::sys::fs::getUniqueID(path, file))
    texts[file] = std::move(bytes);
}

const std::string *Overlay::find(llvm::sys::fs::UniqueID file) const {
  auto text = texts.find(file);
  return text == texts.end() ? nullptr : &text->second;
}

const std::string *Overlay::find(const std::string &path) const {
  llvm::sys::fs::UniqueID file;
  return texts.empty() || llvm::sys::fs::getUniqueID(path, file) ? nullptr : find(file);
}

} // namespace fencelint
