#pragma once

#include <compare>
#include <string>
#include <vector>

namespace fencelint {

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

/// What a check has to say. The plugin and the command present it; neither works one out.
struct Finding {
  std::string check;
  Position at;
  std::string message;
  std::vector<Edit> edits;               ///< Empty if there is no safe fix.
  std::vector<std::string> needsInclude; ///< Files that must include the library for `edits`.
  bool includeFirst = false;             ///< Whether they must do so before their other includes.
};

} // namespace fencelint
