// Translates compiler flags between nvcc and Clang.

#pragma once

#include "rewriter/compdb/CompileCommand.h"

#include "llvm/ADT/StringSet.h"

namespace llvm::opt {
class Arg;
} // namespace llvm::opt

namespace fencelint {

struct NvccArgument;

/// Reads flags in the spelling of nvcc, Clang or GCC, and gives them for nvcc and for Clang.
class FlagTranslator {
public:
  /// Who wrote some flags, which decides how they are read and how many are kept.
  enum class Source {
    Nvcc,  ///< nvcc's options; of any others, those that affect parsing.
    Host,  ///< A host compiler's; only those that affect parsing.
    Clang, ///< Clang's CUDA command, taken as it is.
    User,  ///< nvcc's or Clang's; what is neither is a mistake.
  };

  explicit FlagTranslator(const Toolchain &toolchain) : toolchain(toolchain) {}

  /// Adds flags whose relative paths start at `directory`.
  void read(llvm::ArrayRef<std::string> words, Source source, llvm::StringRef directory);

  /// The value of the last `-x`, or nothing.
  const std::string &language() const { return lastLanguage; }

  /// The first mistake in the user's flags, or nothing.
  const std::string &mistake() const { return firstMistake; }

  /// The value of the last `-ccbin`, or nothing.
  const std::string &hostCompiler() const { return lastHostCompiler; }

  /// Sets the flags, the system folders and the architectures that the flags name, if any.
  void fill(CompileCommand &command) const;

private:
  struct Flags {
    std::vector<std::string> nvcc;
    std::vector<std::string> clang;
  };

  void readWithin(llvm::ArrayRef<std::string> words, Source source);
  void readFile(llvm::StringRef name, Source source);
  void readHostOptions(llvm::StringRef list);
  void addNvccArgument(const NvccArgument &argument, Source source);
  void addNvccListItem(const NvccArgument &argument, const std::string &item, Source source);
  size_t readClangArgument(llvm::ArrayRef<std::string> words, Source source);
  bool addSharedArgument(const llvm::opt::Arg &argument, Source source);
  void addPathArgument(const std::string &name, llvm::StringRef path, Source source);

  void addMacro(const std::string &flag);
  void addInclude(llvm::StringRef folder);
  void addSystemInclude(llvm::StringRef folder);
  void addPreInclude(llvm::StringRef file);
  void addHostFlag(const std::string &flag);
  void addStandard(llvm::StringRef standard);
  std::vector<std::string> architecturesIn(llvm::StringRef list, Source source);
  void complain(Source source, const llvm::Twine &message);

  const Toolchain &toolchain;
  std::string base; ///< Where relative paths start.
  Flags own;
  Flags forwarded; ///< From -Xcompiler, which nvcc puts before its own.
  bool forwarding = false;
  std::vector<std::string> hostOptions; ///< An option and its value may be forwarded separately.
  std::vector<std::string> systemIncludeDirs;
  std::vector<std::string> lastArchitecture; ///< A later -arch replaces an earlier one.
  std::vector<std::string> addedArchitectures;
  bool buildsOneImage = false; ///< No plain twin is added to an architecture such as sm_90a.
  bool relocatable = false;
  bool forwardsUnknown = false;
  std::string lastLanguage;
  std::string firstMistake;
  std::string lastHostCompiler;
  std::string unreadFile; ///< Why the first options file that could not be read was not.
  llvm::StringSet<> seenFiles;

  Flags &flags() { return forwarding ? forwarded : own; }
};

} // namespace fencelint
