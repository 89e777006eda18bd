#include "rewriter/survey/Platforms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace fencelint {
namespace {

constexpr llvm::StringRef otherPlatforms[] = {"AMD",    "HCC",  "HIP", "METAL",
                                              "OPENCL", "ROCM", "SYCL"};

bool hasWord(llvm::StringRef text, llvm::function_ref<bool(llvm::StringRef)> matches) {
  std::string upper = text.upper();
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(upper, words, "_-./");
  return llvm::any_of(words, matches);
}

} // namespace

bool isMacroOfOtherPlatform(llvm::StringRef macro) {
  return hasWord(macro, [](llvm::StringRef word) {
    return llvm::any_of(otherPlatforms,
                        [&](llvm::StringRef name) { return word.starts_with(name); });
  });
}

bool isPathOfOtherPlatform(llvm::StringRef path) {
  return !path.contains_insensitive("cuda") && !path.ends_with(".cuh") &&
         hasWord(path,
                 [](llvm::StringRef word) { return llvm::is_contained(otherPlatforms, word); });
}

} // namespace fencelint
