// What a check reports: a place, a message, notes, and the edits that fix it.

#pragma once

#include "checks/core/MemoryOrder.h"
#include "checks/core/ThreadScope.h"

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace fencelint::inline core {

/// A byte in a file, which is named by its real path.
struct Position {
  std::string file;
  unsigned offset = 0;

  auto operator<=>(const Position &) const = default;
};

/// Replaces `length` bytes at a position.
struct Edit {
  Position at;
  unsigned length = 0;
  std::string text;

  auto operator<=>(const Edit &) const = default;
};

struct Note {
  Position at;
  std::string message;

  auto operator<=>(const Note &) const = default;
};

/// An access that a faulty signal leaves unordered.
struct Exposure {
  enum class Lack : unsigned { Fence, Barrier };

  Lack lack = Lack::Fence;
  std::vector<Position> trail; ///< The access, then each call around it that the signal is not in.
  bool formalOnly = false;
  unsigned repeat = 0; ///< Tells apart those with one trail, as within a macro.

  auto operator<=>(const Exposure &) const = default;
};

/// Asks for another form of a call. Several may meet at one call, so they become edits only when
/// all are in.
struct CallChange {
  /// A legacy atomic may become a load or a store, and a fence may go. A call is
  /// `Replaced` if the repair's own edits cover it.
  enum class Becomes : unsigned { Same, Load, Nothing, Store, Replaced };

  Position at; ///< A legacy name, or the library's word for an order or a scope.
  bool acquires = false;
  bool releases = false;
  // Each of these is empty to keep what is there.
  std::optional<ThreadScope> scope;
  std::optional<MemoryOrder> order;
  Becomes becomes = Becomes::Same;

  auto operator<=>(const CallChange &) const = default;
};

/// A change of behaviour that mends a fault, or that tightens. Its parts apply together or not at
/// all.
struct Repair {
  std::vector<Edit> edits;
  std::vector<CallChange> calls;
  std::vector<std::string> needsInclude;

  auto operator<=>(const Repair &) const = default;
};

/// What one unit has to tell the others before a call that they may share is tightened.
struct Callers {
  std::vector<std::string> around;     ///< The functions by way of which the call is reached.
  std::vector<std::string> unfollowed; ///< Functions that this unit may call without seeing how.
  bool areNone = false;                ///< No kernel of this unit runs the call, so it has no say.
};

/// What a check has to say. The plugin and the command present it; neither works one out.
struct Finding {
  std::string check;
  Position at;
  std::string message;
  std::vector<Edit> edits;               ///< Empty if there is no safe fix.
  std::vector<std::string> needsInclude; ///< Files that must include the library for `edits`.
  bool includeFirst = false;             ///< Whether they must do so before their other includes.
  std::vector<Note> notes;               ///< The last says what to do.
  std::optional<Repair> repair;
  bool formalOnly = false; ///< Reported only under the `Strict` option.
  bool isRemark = false;   ///< Says why something is left as it is; reported only on request.
  std::string trace;       ///< The bad execution, for `--explain`.
  std::vector<Exposure> exposures; ///< All of them, sorted; the notes show only one.
  Callers callers;
  /// Faults that have one of these in common are repaired together or not at all.
  std::vector<Position> handOffs;
};

} // namespace fencelint::inline core
