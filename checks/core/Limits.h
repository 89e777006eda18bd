// Every limit of the analysis, grouped by what reaching it does. None of them answers "no".

#pragma once

#include <cstddef>
#include <cstdint>

namespace fencelint::limits {

// Past these, the function is reported as not analysed.

/// Expressions and statements of one entry point, with its calls inlined.
inline constexpr size_t loweringSteps = 2'000'000;
/// Of expressions, statements and calls together. It keeps the interpreter within the stack.
inline constexpr unsigned nesting = 2000;
/// Of the searches in one entry point; a few seconds' work. The repairs of a function and its
/// instantiations have as many again, and are withheld past them.
inline constexpr size_t searchSteps = 100'000'000;
/// Of a recursion over terms.
inline constexpr unsigned termDepth = 1000;

// Past these, a conflict is unknown. Where a fault hangs on it, its kernel is not analysed.

/// In Z3's own units, which unlike time are the same in every run. It is about a second's work.
inline constexpr unsigned solverWork = 1'000'000;
/// Products and quotients of two variables. Z3 makes a circuit of each, and seldom finishes with
/// more.
inline constexpr unsigned solverProducts = 4;
/// For all questions about one function and its instantiations. The search that only `Strict`
/// reports has `solverWork` of its own.
inline constexpr unsigned solverWorkPerFunction = 4'000'000;

// An index that is not known is taken to lie between 0 and this, so that none overflows. It grows
// to twice any constant that the question adds, divides by or compares with. Accesses that meet
// only beyond it are presumed apart: that raises no warning, and proves nothing for an edit.

inline constexpr int64_t smallValues = 1 << 15;

// Past these, a value counts as one that could be anything, so that more accesses may meet.

inline constexpr size_t summands = 32;
inline constexpr size_t conditionsInAQuery = 64;
inline constexpr size_t termsInAValue = 400;
/// The places that a pointer is loaded from. With more, it may be the same field of any object.
inline constexpr size_t pointerHolders = 16;
/// Of a shared variable that holds data. One that passes a signal on is followed however many.
inline constexpr size_t writesToFollow = 4;

// Past these, the next method takes over, or an edit is not made.

/// Guesses at a witness, before Z3 is asked.
inline constexpr unsigned guesses = 400;
/// The same where variables are multiplied or divided by each other.
inline constexpr unsigned guessesAtProducts = 12'000;
/// Tightening compares these in pairs.
inline constexpr size_t strongEventsToTighten = 2000;
/// Events between a fence and the atomic that takes over its order.
inline constexpr unsigned foldDistance = 4;

// Past these, the memory model answers that the program is too large.

/// A set of events is one machine word.
inline constexpr unsigned modelEvents = 64;
inline constexpr unsigned modelInstructionsWalked = 20'000;

} // namespace fencelint::limits
