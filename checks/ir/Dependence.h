// Walks over the parts of a term.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint::inline ir {

using TermStack = llvm::SmallVectorImpl<TermId>;

/// Visits each part of some terms once. `visit` says whether to look at a part's operands, and may
/// push other terms to look at.
void walk(const Terms &terms, llvm::ArrayRef<TermId> roots,
          llvm::function_ref<bool(TermId part, TermStack &more)> visit);

/// The access that a `Read` term stands for; null for any other term.
const Event *accessOf(const EventGraph &graph, TermId term);

/// Whether a term is computed from another, or read from an address that is.
bool mentions(const EventGraph &graph, TermId term, TermId part);

/// Whether a term can differ between a loop's iterations. Reads that `isSteady` accepts count as
/// unchanging if their addresses are.
bool variesIn(const EventGraph &graph, TermId term, int loop,
              llvm::function_ref<bool(EventId)> isSteady);
/// With the ordinary reads as the steady ones.
bool variesIn(const EventGraph &graph, TermId term, int loop);

} // namespace fencelint::inline ir
