#include "rewriter/survey/DeviceCodeSigns.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint {
namespace {

bool hasCodeToken(const source::SourceText &text, llvm::function_ref<bool(size_t)> matches) {
  return llvm::any_of(llvm::seq(text.tokens().size()), [&](size_t token) {
    return text.tokens()[token].directive < 0 && matches(token);
  });
}

bool hasAnyWord(const source::SourceText &text, const llvm::StringSet<> &words) {
  return hasCodeToken(text, [&](size_t token) { return words.contains(text.spelling(token)); });
}

} // namespace

DeviceCodeSigns::DeviceCodeSigns(const Project &project) : files(project.files) {
  llvm::StringMap<std::vector<llvm::StringRef>> macrosUsing;
  for (const std::string &file : project.pathFilter.files()) {
    const source::SourceText &text = files.text(file);
    for (const source::Directive &directive : text.directives())
      if (llvm::StringRef macro = text.definedMacro(directive); !macro.empty())
        for (size_t token = directive.first + 3; token < directive.last; ++token)
          if (text.tokens()[token].kind == source::TextToken::Kind::Identifier)
            macrosUsing[text.spelling(token)].push_back(macro);
  }
  auto withTheirMacros = [&](llvm::StringSet<> all, llvm::SmallVector<llvm::StringRef> pending) {
    while (!pending.empty())
      if (llvm::StringRef sign = pending.pop_back_val(); all.insert(sign).second)
        llvm::append_range(pending, macrosUsing.lookup(sign));
    return all;
  };
  kernelSigns = withTheirMacros({}, {"__global__"});
  functionSigns = withTheirMacros(kernelSigns, {"__device__"});
  signs = withTheirMacros(functionSigns, {"__shared__", "__syncthreads", "threadIdx", "blockIdx"});
}

bool DeviceCodeSigns::hasKernel(const std::string &file) const {
  return hasAnyWord(files.text(file), kernelSigns);
}

bool DeviceCodeSigns::hasDeviceFunction(const std::string &file) const {
  return hasAnyWord(files.text(file), functionSigns);
}

bool DeviceCodeSigns::bearsOnOrdering(const SkippedBranch &branch) const {
  const source::SourceText &text = files.text(branch.begin.file);
  bool mayBeOnDevice = hasDeviceCode(branch.begin.file);
  return llvm::any_of(
      llvm::seq(text.tokenAt(branch.begin.offset), text.tokenAt(branch.end)), [&](size_t token) {
        llvm::StringRef word = text.spelling(token);
        return text.tokens()[token].directive < 0 &&
               (signs.contains(word) ||
                (mayBeOnDevice && llvm::is_contained({"volatile", "asm", "scoped", "cuda"}, word)));
      });
}

bool DeviceCodeSigns::hasDeviceCode(const std::string &file) const {
  const source::SourceText &text = files.text(file);
  bool isCudaByName = llvm::StringRef(file).ends_with_insensitive(".cuh") ||
                      llvm::StringRef(file).ends_with_insensitive(".cu");
  return hasCodeToken(
      text, [&](size_t token) { return isCudaByName || signs.contains(text.spelling(token)); });
}

bool DeviceCodeSigns::hasAtomics(const std::string &file) const {
  const source::SourceText &text = files.text(file);
  return files.mayHoldCalls(file) || hasCodeToken(text, [&](size_t token) {
           return llvm::is_contained({"scoped", "cuda"}, text.spelling(token)) &&
                  text.spelling(token + 1) == "::" && text.spelling(token + 2).contains("atomic");
         });
}

} // namespace fencelint
