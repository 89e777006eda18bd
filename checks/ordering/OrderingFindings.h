#pragma once

#include "checks/legacy/TokenFacts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

struct Diagnosis;
struct EventGraph;
class Sources;

/// Another look at the graph, which is costly to build.
using FurtherSearch =
    llvm::function_ref<std::vector<Finding>(EventGraph &, const Diagnosis &, Sources &)>;

/// The ordering faults of a translation unit, each once, sorted by position.
std::vector<Finding> findOrderingFaults(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                        const TokenFacts &facts, UserFiles &files,
                                        const Sites &sites, FurtherSearch further = nullptr);

} // namespace fencelint
