#include "checks/ordering/RepairSet.h"

#include "checks/legacy/Spelling.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

llvm::StringRef orderWith(llvm::StringRef order, const Strengthening &request) {
  if (order == "seq_cst")
    return order;
  bool acquires = request.acquires || order == "acquire" || order == "acq_rel";
  bool releases = request.releases || order == "release" || order == "acq_rel";
  if (acquires && releases)
    return "acq_rel";
  return acquires ? "acquire" : releases ? "release" : order;
}

void combine(Strengthening &all, const Strengthening &more) {
  all.at = more.at;
  all.acquires |= more.acquires;
  all.releases |= more.releases;
  // The scopes happen to widen in alphabetical order.
  all.scope = std::max(all.scope, more.scope);
}

/// Insertions at one place do not overlap.
bool overlaps(const std::set<Edit> &others, const Edit &edit) {
  auto intersects = [&](const Edit &other) {
    return other != edit && other.at.file == edit.at.file &&
           other.at.offset < edit.at.offset + edit.length &&
           edit.at.offset < other.at.offset + other.length;
  };
  auto end = others.lower_bound({{edit.at.file, edit.at.offset + edit.length}});
  return end != others.begin() && std::any_of(std::prev(end), end, intersects);
}

} // namespace

RepairSet::RepairSet(const Sites &sites, TextLookup textOf, llvm::ArrayRef<Finding> exact)
    : sites(sites), textOf(std::move(textOf)) {
  for (const Finding &finding : exact) {
    if (finding.edits.empty())
      continue;
    calls.emplace(finding.at, finding);
    callEdits.insert(finding.edits.begin(), finding.edits.end());
  }
}

bool RepairSet::add(const Repair &repair) {
  // Two repairs that put braces around one statement would share the closing one.
  long openBraces = 0;
  for (const Edit &edit : std::set(repair.edits.begin(), repair.edits.end())) {
    if (overlaps(edits, edit) || overlaps(callEdits, edit))
      return false;
    if (!edits.contains(edit))
      openBraces += llvm::count(edit.text, '{') - llvm::count(edit.text, '}');
  }
  std::map<Position, std::pair<Strengthening, Finding>> changed;
  for (const Strengthening &request : repair.calls) {
    auto &[all, finding] = changed[request.at];
    if (auto earlier = requests.find(request.at); earlier != requests.end())
      combine(all, earlier->second);
    combine(all, request);
    std::optional<Finding> stronger = strengthen(all);
    if (!stronger ||
        llvm::any_of(stronger->edits, [&](const Edit &edit) { return overlaps(edits, edit); }))
      return false;
    finding = std::move(*stronger);
  }
  if (openBraces != 0)
    return false;

  for (auto &[at, change] : changed) {
    callEdits.insert(change.second.edits.begin(), change.second.edits.end());
    std::tie(requests[at], calls[at]) = std::move(change);
  }
  edits.insert(repair.edits.begin(), repair.edits.end());
  needsInclude.insert(repair.needsInclude.begin(), repair.needsInclude.end());
  return true;
}

std::vector<Finding> RepairSet::fixes() const {
  std::vector<Finding> all{{.edits = {edits.begin(), edits.end()},
                            .needsInclude = {needsInclude.begin(), needsInclude.end()}}};
  llvm::append_range(all, llvm::make_second_range(calls));
  return all;
}

std::optional<Finding> RepairSet::strengthen(const Strengthening &request) const {
  const SourceText &text = textOf(request.at.file);
  auto found = sites.find(request.at);
  const Site *site = found == sites.end() ? nullptr : &found->second;
  llvm::StringRef word = text.spelling(text.tokenAt(request.at.offset));
  auto respelled = [&](llvm::StringRef replacement) {
    return Finding{.edits = {{request.at, static_cast<unsigned>(word.size()), replacement.str()}}};
  };
  if (!site)
    return respelled(request.scope.empty() ? orderWith(word, request) : request.scope);

  Operation operation = *findOperation(site->name);
  operation.order = orderWith(operation.order, request);
  if (!request.scope.empty())
    operation.scope = request.scope;
  if (site->verdict() == Refusal::None)
    return Finding{.edits = spellReplacement(text, operation, *site),
                   .needsInclude = site->includeIn,
                   .includeFirst = site->includeFirst};

  // A call that has to stay legacy can still take another suffix.
  const Operation *sibling = llvm::find_if(legacyOperations(), [&](const Operation &other) {
    return other.replacement == operation.replacement && other.order == operation.order &&
           other.scope == operation.scope;
  });
  if (sibling == legacyOperations().end() || site->foreign || site->refusal == Refusal::Unparsed)
    return std::nullopt;
  return respelled(sibling->name);
}

} // namespace fencelint
