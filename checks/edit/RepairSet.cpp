#include "checks/edit/RepairSet.h"

#include "checks/edit/Spelling.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

namespace fencelint::edit {
namespace {

using Becomes = CallChange::Becomes;

MemoryOrder orderWith(MemoryOrder order, const CallChange &request) {
  using enum MemoryOrder;
  if (request.order)
    return *request.order;
  if (order == SeqCst)
    return order;
  return orderThat(request.acquires || order == Acquire || order == AcqRel,
                   request.releases || order == Release || order == AcqRel);
}

void combine(CallChange &all, const CallChange &more) {
  all.at = more.at;
  all.acquires |= more.acquires;
  all.releases |= more.releases;
  all.scope = std::max(all.scope, more.scope);
  all.order = std::max(all.order, more.order);
  all.becomes = std::max(all.becomes, more.becomes);
}

/// Removes the statement that holds a token, and its line if nothing else is on it.
Edit removal(const source::SourceText &text, size_t token) {
  size_t first = token;
  while (first != 0 && text.tokens()[first - 1].directive < 0 &&
         !llvm::is_contained({";", "{", "}", ":"}, text.spelling(first - 1)))
    --first;
  while (token + 1 < text.tokens().size() && text.spelling(token) != ";")
    ++token;
  llvm::StringRef before = text.bytes().take_front(text.tokens()[first].begin);
  llvm::StringRef after = text.bytes().substr(text.tokens()[token].end).ltrim(" \t");
  bool isFirst = before.rtrim(" \t").ends_with("\n");
  bool isLast = after.starts_with("\n") || after.starts_with("\r\n");
  if (isLast)
    before = before.rtrim(" \t");
  if (isFirst && isLast)
    after = after.split('\n').second;
  return {{text.path(), static_cast<unsigned>(before.size())},
          static_cast<unsigned>(text.bytes().size() - before.size() - after.size())};
}

bool closesBrace(const Edit &edit) { return edit.text.ends_with("}"); }

/// Insertions at one place apply in the order of their text, which is right only for a closing
/// brace after a fence.
bool collide(const Edit &a, const Edit &b) {
  if (a == b || a.at.file != b.at.file)
    return false;
  if (a.at == b.at && a.length == 0 && b.length == 0)
    return closesBrace(a) == closesBrace(b);
  return a.at.offset < b.at.offset + b.length && b.at.offset < a.at.offset + a.length;
}

} // namespace

bool overlaps(const std::set<Edit> &others, const Edit &edit) {
  auto first = others.lower_bound({edit.at});
  auto last = others.lower_bound({{edit.at.file, edit.at.offset + edit.length + 1}});
  return std::any_of(first == others.begin() ? first : std::prev(first), last,
                     [&](const Edit &other) { return collide(other, edit); });
}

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
  // Braces around two statements that end together would share the closing one.
  long openBraces = 0;
  // A merged repair collides with itself where its instantiations or units disagree.
  std::set<Edit> own(repair.edits.begin(), repair.edits.end());
  std::set<Edit> superseded;
  for (const CallChange &request : repair.calls)
    if (auto call = calls.find(request.at);
        call != calls.end() && request.becomes == Becomes::Replaced) {
      if (requests.contains(request.at) && requests.at(request.at).becomes != Becomes::Replaced)
        return false;
      for (const Edit &edit : call->second.edits)
        superseded.insert(callEdits.extract(edit));
    }
  llvm::scope_exit restore([&] { callEdits.merge(superseded); });
  for (const Edit &edit : own) {
    if (overlaps(own, edit) || overlaps(edits, edit) || overlaps(callEdits, edit))
      return false;
    if (!edits.contains(edit))
      openBraces += llvm::count(edit.text, '{') - llvm::count(edit.text, '}');
  }
  std::map<Position, std::pair<CallChange, Finding>> changed;
  for (const CallChange &request : repair.calls) {
    auto &[all, finding] = changed[request.at];
    if (auto earlier = requests.find(request.at); earlier != requests.end())
      combine(all, earlier->second);
    combine(all, request);
    std::optional<Finding> stronger = strengthen(all);
    if (!stronger || llvm::any_of(stronger->edits, [&](const Edit &edit) {
          return overlaps(edits, edit) || overlaps(own, edit) || overlaps(removals, edit);
        }))
      return false;
    finding = std::move(*stronger);
  }
  if (openBraces != 0)
    return false;

  superseded.clear();
  for (auto &[at, change] : changed) {
    callEdits.insert(change.second.edits.begin(), change.second.edits.end());
    if (change.first.becomes == Becomes::Nothing)
      removals.insert(change.second.edits.front());
    std::tie(requests[at], calls[at]) = std::move(change);
  }
  edits.insert(repair.edits.begin(), repair.edits.end());
  needsInclude.insert(repair.needsInclude.begin(), repair.needsInclude.end());
  return true;
}

std::vector<Finding> RepairSet::fixes() const {
  std::vector<Finding> all{{.needsInclude = {needsInclude.begin(), needsInclude.end()}}};
  // clang-tidy takes only one insertion at a place.
  std::vector<Edit> &joined = all.front().edits;
  for (const Edit &edit : edits) {
    if (!joined.empty() && joined.back().at == edit.at && edit.length == 0)
      joined.back().text += edit.text;
    else
      joined.push_back(edit);
  }
  llvm::copy_if(llvm::make_second_range(calls), std::back_inserter(all),
                [](const Finding &call) { return !call.edits.empty(); });
  return all;
}

std::optional<Finding> RepairSet::strengthen(const CallChange &request) const {
  const source::SourceText &text = textOf(request.at.file);
  auto found = sites.find(request.at);
  const Site *site = found == sites.end() ? nullptr : &found->second;
  llvm::StringRef word = text.spelling(text.tokenAt(request.at.offset));
  auto respelled = [&](llvm::StringRef replacement) {
    return Finding{.edits = {{request.at, static_cast<unsigned>(word.size()), replacement.str()}}};
  };
  if (request.becomes == Becomes::Replaced)
    return request.acquires || request.releases || request.scope ? std::nullopt
                                                                 : std::optional(Finding());
  if (request.becomes == Becomes::Nothing)
    return Finding{.edits = {removal(text, text.tokenAt(request.at.offset))}};
  if (!site)
    return respelled(request.scope ? scopeName(*request.scope)
                                   : orderName(orderWith(*parseOrder(word), request)));

  cuda::Operation operation = *cuda::findOperation(site->name);
  operation.order = orderWith(operation.order, request);
  operation.scope = request.scope.value_or(operation.scope);
  if (request.becomes != Becomes::Same)
    operation.replacement = request.becomes == Becomes::Load ? "load" : "store";
  if (site->verdict() == Refusal::None)
    return Finding{.edits = spellReplacement(text, operation, *site),
                   .needsInclude = site->includeIn,
                   .includeFirst = site->includeFirst};

  // A call that has to stay legacy can still take another suffix.
  const cuda::Operation *sibling =
      llvm::find_if(cuda::legacyOperations(), [&](const cuda::Operation &other) {
        return other.replacement == operation.replacement && other.order == operation.order &&
               other.scope == operation.scope;
      });
  if (sibling == cuda::legacyOperations().end() || request.scope == ThreadScope::Block ||
      site->foreign ||
      llvm::is_contained({Refusal::Unparsed, Refusal::Pasted, Refusal::Overloaded}, site->refusal))
    return std::nullopt;
  return respelled(sibling->name);
}

} // namespace fencelint::edit
