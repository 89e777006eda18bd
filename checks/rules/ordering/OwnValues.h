// Proves that the threads of a block have different values, or those of a warp the same.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// A sum's value in each thread, less a part that the block agrees on. Empty if anything but its
/// index may tell one thread's from another's.
std::vector<int64_t> valuesByIndex(analysis::AnalysisContext &context, const Polynomial &sum,
                                   unsigned entry);

/// Whether what an atomic returned may come into some terms from another thread, by a shuffle, a
/// vote or a shared variable that `counts` accepts.
bool isPassedOn(analysis::AnalysisContext &context, llvm::ArrayRef<TermId> terms,
                llvm::function_ref<bool(TermId)> counts = nullptr);

/// How far an update moves a counter, if it is by a constant.
std::optional<int64_t> stepOf(const Event &update, const Terms &terms);
bool countsDown(const Event &update, const Terms &terms);

/// Whether a value is what one counter for the whole block returned.
bool isTicket(analysis::AnalysisContext &context, TermId value);

/// Whether no two threads of a block have one value: it is a ticket that each drew for itself, or
/// their indices give it. It is taken from `whole`, which still shows how it got there.
bool isOwnValue(analysis::AnalysisContext &context, const Polynomial &value, TermId whole,
                unsigned entry);

bool isSameInWarp(analysis::AnalysisContext &context, const Polynomial &sum, unsigned entry);

/// Whether each round of the only loop around an access has one place, which no other round has.
bool isNewEachRound(analysis::AnalysisContext &context, EventId access);

} // namespace fencelint::ordering
