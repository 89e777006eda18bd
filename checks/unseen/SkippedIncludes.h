// Reads the user's files that only another build would include.

#pragma once

#include "checks/source/UserFiles.h"

#include <deque>

namespace clang {
class Preprocessor;
} // namespace clang

namespace fencelint::unseen {

/// Those that are beside their includer or in a folder of `-I`, and what they include in turn.
std::deque<source::SourceText>
readSkippedIncludes(std::vector<const source::SourceText *> includers,
                    clang::Preprocessor &preprocessor);

} // namespace fencelint::unseen
