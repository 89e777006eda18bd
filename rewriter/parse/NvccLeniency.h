// What nvcc accepts and Clang alone does not.

#pragma once

namespace clang {
class CompilerInstance;
class Diagnostic;
} // namespace clang

namespace fencelint {

/// Whether an error of Clang's is at most a warning to nvcc, and leaves the syntax tree whole.
bool nvccOnlyWarns(const clang::Diagnostic &diagnostic);

/// Makes a parse that stands for nvcc's read macros and redeclarations as nvcc does. Call once the
/// preprocessor exists, and before it enters the main file.
void readAsNvccDoes(clang::CompilerInstance &compiler);

} // namespace fencelint
