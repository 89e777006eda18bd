#include "checks/rules/ordering/NotAnalysed.h"

#include "checks/core/CheckTable.h"

#include "clang/AST/Decl.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering {

std::vector<Finding> findNotAnalysed(const Diagnosis &diagnosis, const EventGraph &graph,
                                     edit::EventLocator &locator) {
  std::vector<Finding> findings;
  auto add = [&](const clang::FunctionDecl &function, llvm::StringRef reason,
                 std::vector<Note> notes, bool formalOnly) {
    std::optional<Position> at = locator.position(function.getLocation());
    if (!at)
      return;
    notes.push_back(
        {*at, llvm::formatv("review it by hand, and mark it NOLINT({0})", notAnalysedCheck)});
    findings.push_back({.check = notAnalysedCheck.str(),
                        .at = *at,
                        .message = llvm::formatv("the ordering in '{0}' was not analysed: {1}",
                                                 function.getNameAsString(), reason),
                        .notes = std::move(notes),
                        .formalOnly = formalOnly});
  };
  std::vector<const clang::FunctionDecl *> tooLarge = graph.tooLarge;
  for (unsigned entry : diagnosis.abandoned)
    tooLarge.push_back(graph.entries[entry].function);
  for (const clang::FunctionDecl *function : tooLarge)
    add(*function, "with its calls inlined, it is too large or too deep, or it jumps into a loop",
        {}, /*formalOnly=*/false);

  std::map<unsigned, const Fault *> gravest; // By entry point.
  for (const Fault &doubt : diagnosis.doubts)
    if (locator.isUsers(doubt.event))
      if (const Fault *&kept = gravest[graph.events[doubt.event].entry];
          !kept || (kept->formalOnly && !doubt.formalOnly))
        kept = &doubt;
  for (auto [entry, doubt] : gravest) {
    std::vector<Note> notes;
    if (std::optional<Position> at = locator.position(doubt->event))
      notes.push_back({*at, llvm::formatv("{0} may apply here", doubt->kind->check)});
    bool isByBarrier =
        doubt->hiddenBy && graph.events[*doubt->hiddenBy].kind != Event::Kind::Unknown;
    if (std::optional<Position> at =
            doubt->hiddenBy ? locator.position(*doubt->hiddenBy) : std::nullopt)
      notes.push_back({*at, isByBarrier ? "which threads meet here is not known"
                                        : "what this does is not known"});
    llvm::StringRef reason = "it is too hard to tell whether two of its accesses meet";
    if (doubt->hiddenBy)
      reason = isByBarrier
                   ? "a hand-off rests on a barrier, and which threads meet there is not known"
                   : "a hand-off is ordered only if code that cannot be seen orders it";
    add(*graph.entries[entry].function, reason, std::move(notes), doubt->formalOnly);
  }
  return findings;
}

} // namespace fencelint::ordering
