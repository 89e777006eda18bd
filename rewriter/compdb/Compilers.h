// What a database entry's program is, and which language it compiles the file as.

#pragma once

#include "rewriter/compdb/Database.h"

namespace fencelint {

enum class CompilerKind {
  Nvcc,
  NvccWrapper, ///< Hands nvcc's flags on to it, as those of Kokkos and Bazel do.
  Clang,
  OtherForGpus, ///< Builds device code by itself, as nvc++ and hipcc do.
  Other,
};

enum class Language { Cuda, Cxx, C, Other };

CompilerKind compilerKindOf(const DatabaseEntry &entry);

/// The entry's compiler, as a path or as a name to look up on PATH.
std::string compilerOf(const DatabaseEntry &entry);

/// Whether the entry compiles its file. A build's other steps, such as links, are listed too.
bool isCompilation(const DatabaseEntry &entry);

/// For both of these, `named` is the value of the entry's last `-x`, if it has one.
bool compilesHip(const DatabaseEntry &entry, llvm::StringRef named);
Language languageOf(const DatabaseEntry &entry, llvm::StringRef named);

/// The entry's flags, with those of wrappers and of nvc++ spelled as nvcc would spell them.
std::vector<std::string> flagsOf(const DatabaseEntry &entry);

} // namespace fencelint
