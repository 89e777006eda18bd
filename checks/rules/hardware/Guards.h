// Finds the text that depends on `__CUDA_ARCH__`.

#pragma once

#include "checks/source/UserFiles.h"

#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace fencelint::hardware {

/// The user's text that may read otherwise for another architecture than it did in this pass.
/// What cannot be decided counts as guarded.
class Guards {
public:
  /// Both are values of `__CUDA_ARCH__`; `parsed` is 0 in the host pass.
  Guards(clang::Preprocessor &preprocessor, source::UserFiles &files, unsigned parsed,
         unsigned other);

  /// Whether anything at all depends on the difference.
  bool exist() const { return dependsOnArchitecture; }
  /// Whether a token is guarded, or a macro or an include that brings it.
  bool cover(clang::SourceLocation location) const;
  /// Whether guarded text declares or defines the name.
  bool declare(llvm::StringRef name) const { return declared.contains(name); }

private:
  struct File {
    const source::SourceText *text;
    std::vector<std::pair<unsigned, unsigned>> guarded; ///< Offsets.
  };

  void addUserFiles(source::UserFiles &files);
  void findGuardedRanges(File &file) const;
  void findVaryingMacros(clang::FileID id, const source::SourceText &text);
  void readCode(clang::FileID id, const source::SourceText &text);
  bool cover(clang::FileID file, unsigned offset) const;
  bool varies(const source::SourceText &text, size_t first, size_t last) const;
  bool testVaries(const source::SourceText &text, size_t token, size_t last) const;
  bool libraryMayVary(llvm::StringRef macro) const;

  clang::Preprocessor &preprocessor;
  unsigned parsed;
  unsigned other;
  llvm::DenseMap<clang::FileID, File> userFiles;
  llvm::StringSet<> varyingMacros;
  llvm::StringSet<> declared;
  bool dependsOnArchitecture = false;
};

} // namespace fencelint::hardware
