// Turns repairs into edits that do not collide.

#pragma once

#include "checks/edit/Site.h"

#include <functional>
#include <set>

namespace fencelint::edit {

/// Whether an edit cannot be applied together with others.
bool overlaps(const std::set<Edit> &others, const Edit &edit);

/// Gathers repairs that can be applied together, and on top of some exact rewrites.
class RepairSet {
public:
  using TextLookup = std::function<const source::SourceText &(const std::string &path)>;

  /// `exact` are the legacy findings whose fixes will be applied.
  RepairSet(const Sites &sites, TextLookup textOf, llvm::ArrayRef<Finding> exact);

  /// False, with nothing added, if the repair cannot be made or would collide with another edit.
  bool add(const Repair &repair);

  /// All edits, as findings: the first has those that touch no call, and each call has its own.
  std::vector<Finding> fixes() const;

private:
  std::optional<Finding> strengthen(const CallChange &request) const;

  const Sites &sites;
  TextLookup textOf;
  std::map<Position, Finding> calls;
  std::map<Position, CallChange> requests;
  std::set<Edit> callEdits;
  std::set<Edit>
      removals; ///< Each takes the space beside its statement, which a neighbour may want too.
  std::set<Edit> edits;
  std::set<std::string> needsInclude;
};

} // namespace fencelint::edit
