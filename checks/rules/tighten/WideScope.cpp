// fencelint-wide-scope: a fence or an atomic that reaches beyond the block that it serves.

#include "checks/edit/CallSyntax.h"
#include "checks/rules/tighten/WrittenCalls.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::tighten::wideScope {
namespace {

Finding narrow(const WrittenCalls &calls, const WrittenCall &call) {
  const Event &event = calls.eventOf(call);
  bool isFence = event.kind == Event::Kind::Fence;
  std::optional<Position> at =
      call.need.keepReason == KeepReason::None && call.need.scope == ThreadScope::Block &&
              event.scope > ThreadScope::Block && event.scope != ThreadScope::System

          ? calls.handle(event, edit::findScope(event.syntax))
          : std::nullopt;
  if (!at)
    return calls.kept(call, wideScopeCheck, KeepReason::None);
  return offer(
      call, wideScopeCheck,
      llvm::formatv(isFence ? "this fence has {0} scope, but serves only signals in shared memory"
                            : "this atomic has {0} scope, but its word is in shared memory",
                    scopeName(event.scope)),
      "use block scope", {.calls = {{.at = *at, .scope = ThreadScope::Block}}});
}

} // namespace

std::vector<Finding> examine(const WrittenCalls &calls) {
  std::vector<Finding> findings;
  for (const WrittenCall &call : calls.all())
    findings.push_back(narrow(calls, call));
  return findings;
}

} // namespace fencelint::tighten::wideScope
