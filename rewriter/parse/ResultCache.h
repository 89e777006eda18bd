// The cache of results on disk.

#pragma once

#include "rewriter/parse/Inputs.h"
#include "rewriter/parse/Pass.h"

#include "llvm/ADT/StringMap.h"

#include <array>

namespace fencelint {

/// Results of earlier passes, good for as long as every file that they read or looked for is the
/// same. Anything that goes wrong here is a miss.
class ResultCache {
public:
  /// With no folder, nothing is found or kept.
  explicit ResultCache(std::string folder);

  /// `key` holds all that the result depends on, apart from files and this build of the tool.
  std::optional<PassResult> find(llvm::StringRef key);
  void storeResult(llvm::StringRef key, llvm::StringRef encodedResult);
  void storeInputs(llvm::StringRef encodedInputs);

private:
  std::string entryPath(llvm::StringRef key) const;
  std::optional<std::string> load(llvm::StringRef key) const;
  bool isCurrent(uint64_t inputList);

  std::string folder;
  uint64_t toolHash = 0;
  std::map<uint64_t, bool> checkedLists;
  std::array<llvm::StringMap<uint64_t>, 3> answers;
};

} // namespace fencelint
