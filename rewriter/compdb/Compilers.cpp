#include "rewriter/compdb/Compilers.h"

#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace path = llvm::sys::path;

bool hasFlag(const DatabaseEntry &entry, std::initializer_list<llvm::StringRef> beginnings) {
  return llvm::any_of(llvm::drop_begin(entry.words), [&](llvm::StringRef word) {
    word = word.starts_with("--") ? word.drop_front() : word;
    return llvm::any_of(beginnings, [&](llvm::StringRef flag) { return word.starts_with(flag); });
  });
}

/// CMake leaves a launcher that swaps the compiler out of its database, so the flags must tell.
bool hasNvccsOwnFlags(const DatabaseEntry &entry) {
  return hasFlag(entry, {"-arch=sm_", "-arch=compute_", "-gpu-architecture", "-gencode",
                         "-generate-code", "-extended-lambda", "-expt-", "-nvcc_options",
                         "-rdc=", "-relocatable-device-code"});
}

bool isHpcCompiler(const DatabaseEntry &entry) {
  return llvm::is_contained({"nvc++", "nvc", "pgc++"}, path::filename(entry.words.front()));
}

bool compilesCxxAsCuda(const DatabaseEntry &entry) {
  if (isHpcCompiler(entry))
    return hasFlag(entry, {"-cuda", "-Mcuda", "-stdpar=gpu"}) ||
           llvm::is_contained(entry.words, "-stdpar");
  return compilerKindOf(entry) == CompilerKind::NvccWrapper &&
         !llvm::is_contained(entry.words, "--host-only");
}

} // namespace

CompilerKind compilerKindOf(const DatabaseEntry &entry) {
  llvm::StringRef name = path::filename(entry.words.front());
  if (path::stem(name) == "nvcc")
    return CompilerKind::Nvcc;
  if (isHpcCompiler(entry) || name.starts_with("hipcc"))
    return CompilerKind::OtherForGpus;
  // Bazel's wrapper compiles everything, and calls nvcc for what is marked as CUDA.
  bool isBazelsCuda = name.starts_with("crosstool_wrapper") &&
                      (llvm::is_contained(entry.words, "cuda") || hasFlag(entry, {"-xcuda"}));
  if (name == "nvcc_wrapper" || isBazelsCuda || hasNvccsOwnFlags(entry))
    return CompilerKind::NvccWrapper;
  return name.contains("clang") ? CompilerKind::Clang : CompilerKind::Other;
}

std::string compilerOf(const DatabaseEntry &entry) {
  llvm::StringRef name = entry.words.front();
  return name.contains('/') ? absolutePath(name, entry.directory) : name.str();
}

bool isCompilation(const DatabaseEntry &entry) {
  static constexpr llvm::StringRef products[] = {".o", ".obj", ".a", ".so", ".cubin", ".fatbin"};
  llvm::StringRef name = path::filename(entry.words.front());
  bool isFormatterOrLinter = name.contains("clang-format") || name.contains("clang-tidy");
  return !llvm::is_contained(products, path::extension(entry.file)) && !isFormatterOrLinter &&
         (compilerKindOf(entry) != CompilerKind::Other || name.contains("++") ||
          name.contains("cc") || name.contains('$') || llvm::is_contained(entry.words, "-c"));
}

bool compilesHip(const DatabaseEntry &entry, llvm::StringRef named) {
  return named == "hip" || path::extension(entry.file) == ".hip" ||
         path::filename(entry.words.front()).starts_with("hipcc");
}

Language languageOf(const DatabaseEntry &entry, llvm::StringRef named) {
  llvm::StringRef name =
      named.empty() || named == "hip" ? path::extension(entry.file).substr(1) : named;
  Language language = llvm::StringSwitch<Language>(name)
                          .Case("c", Language::C)
                          .CasesLower({"cu", "cuda"}, Language::Cuda)
                          .CasesLower({"c++", "cc", "cp", "cpp", "cxx", "c", "hip"}, Language::Cxx)
                          .Default(Language::Other);
  if (language == Language::C && named.empty() &&
      path::filename(entry.words.front()).contains("++"))
    return Language::Cxx;
  return language == Language::Cxx && compilesCxxAsCuda(entry) ? Language::Cuda : language;
}

std::vector<std::string> flagsOf(const DatabaseEntry &entry) {
  std::vector<std::string> flags;
  for (size_t at = 1; at < entry.words.size(); ++at) {
    llvm::StringRef word = entry.words[at];
    if (word == "-nvcc_options" && at + 1 < entry.words.size()) {
      flags.push_back("--" + entry.words[++at]);
    } else if (word.consume_front("-nvcc_options=")) {
      flags.push_back("--" + word.str());
    } else if (isHpcCompiler(entry) && word.consume_front("-gpu=")) {
      for (llvm::StringRef item : llvm::split(word, ','))
        if (item.consume_front("cc") || item.consume_front("sm_"))
          flags.push_back("-gencode=arch=compute_" + item.str());
    } else if (!isHpcCompiler(entry) || word != "-cuda") {
      flags.push_back(word.str());
    }
  }
  return flags;
}

} // namespace fencelint
