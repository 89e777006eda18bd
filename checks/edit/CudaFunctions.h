// Tells CUDA's legacy functions from a project's own of the same names.

#pragma once

namespace clang {
class NamedDecl;
} // namespace clang

namespace fencelint::edit {

/// Whether CUDA declares a function, and the project has not supplied its body.
bool isCudaFunction(const clang::NamedDecl *declaration);

} // namespace fencelint::edit
