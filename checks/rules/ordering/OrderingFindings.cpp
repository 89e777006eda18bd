#include "checks/rules/ordering/OrderingFindings.h"

#include "checks/edit/RepairSet.h"
#include "checks/rules/ordering/NotAnalysed.h"
#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/TraceTable.h"
#include "checks/rules/ordering/Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace fencelint::ordering {
namespace {

Finding present(const Fault &fault, const Position &at, analysis::AnalysisContext &context,
                edit::EventLocator &locator) {
  const EventGraph &graph = context.graph;
  Wording wording = fault.kind->word(fault, graph.events[fault.event]);
  Finding finding{.check = fault.kind->check.str(),
                  .at = at,
                  .message = wording.message,
                  .formalOnly = fault.formalOnly};
  for (const auto &[event, message] : evidenceFor(fault, graph))
    if (std::optional<Position> place = locator.position(event))
      finding.notes.push_back({*place, message});
  if (fault.comparison)
    if (std::optional<Position> place = locator.position(fault.comparison->syntax->getExprLoc()))
      finding.notes.push_back({*place, "the comparison is here"});
  if (fault.conflict)
    finding.notes.push_back({at, witnessOf(fault, context)});
  finding.notes.push_back({at, wording.advice});
  std::set<Exposure> exposures;
  // Destructors have no place in the text, and chained calls all start at one.
  using Copy =
      std::tuple<std::vector<clang::SourceLocation>, std::vector<analysis::Place>, Polynomial>;
  std::map<std::vector<Position>, std::map<Copy, unsigned>> copies;
  for (const UnorderedAccess &access : fault.unordered) {
    auto [trail, expansions] = locator.trail(access.event, fault.event);
    const analysis::Location &data = context.locations.of(context[access.event]);
    std::map<Copy, unsigned> &known = copies[trail];
    unsigned repeat =
        known.try_emplace({expansions, data.places, data.offset}, known.size()).first->second;
    if (access.lacksFence)
      exposures.insert({Exposure::Lack::Fence, trail, access.formalOnly, repeat});
    if (access.lacksBarrier)
      exposures.insert({Exposure::Lack::Barrier, trail, access.formalOnly, repeat});
  }
  finding.exposures.assign(exposures.begin(), exposures.end());
  return finding;
}

void withhold(Finding &finding, RepairVerdict verdict,
              const std::optional<Position> &obstacle = std::nullopt) {
  finding.repair.reset();
  finding.notes.insert(finding.notes.end() - 1,
                       {obstacle.value_or(finding.at), whyWithheld(verdict)});
}

/// A hand-off is repaired whole or not at all, and so is a kernel's part in a protocol.
void withholdHalves(llvm::ArrayRef<std::pair<const Fault *, size_t>> presented, Repairs &repairs,
                    analysis::AnalysisContext &context, std::vector<Finding> &findings) {
  llvm::EquivalenceClasses<EventId> handOffs;
  for (const Fault *fault : llvm::make_first_range(presented))
    handOffs.insert(fault->event);
  auto isOfProtocol = [](const Fault &fault) {
    return !fault.formalOnly && fault.kind->proof != FaultKind::Proof::None;
  };
  // Those in a helper become one finding, with one repair.
  std::map<std::pair<Position, std::string>, EventId> byPlace;
  for (auto [fault, index] : presented) {
    if (!isOfProtocol(*fault))
      continue;
    handOffs.unionSets(
        fault->event, byPlace.try_emplace({findings[index].at, findings[index].check}, fault->event)
                          .first->second);
    if (fault->partner && handOffs.contains(*fault->partner))
      handOffs.unionSets(fault->event, *fault->partner);
    unsigned entry = context[fault->event].entry;
    context.budget.workOnRepairs(entry);
    for (EventId access : repairs.wordsOf(*fault))
      if (context[access].entry == entry && handOffs.contains(access))
        handOffs.unionSets(fault->event, access);
  }
  llvm::DenseSet<EventId> unrepaired;
  std::map<EventId, edit::RepairSet> edits;
  source::UserFiles &files = repairs.unit.files;
  auto textOf = [&](const std::string &path) -> const source::SourceText & {
    return files.text(files.file(path));
  };
  for (auto [fault, index] : presented) {
    EventId leader = handOffs.getLeaderValue(fault->event);
    context.budget.workOnRepairs(context[fault->event].entry);
    if (context.budget.isSpent() && isOfProtocol(*fault))
      findings[index].repair.reset();
    const std::optional<Repair> &repair = findings[index].repair;
    if (!fault->formalOnly &&
        !(repair && edits.try_emplace(leader, repairs.unit.sites, textOf, llvm::ArrayRef<Finding>())
                        .first->second.add(*repair)))
      unrepaired.insert(leader);
  }
  std::map<EventId, Position> names;
  for (auto [fault, index] : presented) {
    Finding &finding = findings[index];
    EventId leader = handOffs.getLeaderValue(fault->event);
    if (isOfProtocol(*fault))
      finding.handOffs = {names.try_emplace(leader, finding.at).first->second};
    if (finding.repair && unrepaired.contains(leader))
      withhold(finding, RepairVerdict::Partial);
  }
}

std::set<unsigned> faultyEntries(const Diagnosis &diagnosis, const EventGraph &graph) {
  std::set<unsigned> entries(diagnosis.abandoned.begin(), diagnosis.abandoned.end());
  for (const Fault &fault : llvm::concat<const Fault>(diagnosis.faults, diagnosis.doubts))
    for (std::optional<EventId> event : {std::optional(fault.event), fault.partner})
      if (event)
        entries.insert(graph.events[*event].entry);
  return entries;
}

} // namespace

OrderingFindings findOrderingFaults(analysis::AnalysisContext &context,
                                    const edit::UnitSyntax &unit, unseen::UnseenCode &unseenCode) {
  const EventGraph &graph = context.graph;
  edit::EventLocator &locator = unit.locator;
  Search search(context);
  Diagnosis diagnosis = search.diagnose();
  FaultProofs proofs(search, diagnosis);
  std::optional<Repairs> repairs;
  if (!diagnosis.faults.empty())
    repairs.emplace(unit, search, diagnosis, proofs, unseenCode);

  std::map<const FaultKind *, std::set<EventId>> guilty;
  for (const Fault &fault : diagnosis.faults)
    guilty[fault.kind].insert(fault.event);

  std::vector<Finding> findings = findNotAnalysed(diagnosis, graph, locator);
  std::vector<std::pair<const Fault *, size_t>> presented;

  for (const Fault &fault : diagnosis.faults) {
    // A wrong retry test, or a wrong choice between two atomics, is wrong for every caller.
    unsigned level = fault.comparison || fault.alternative
                         ? 0
                         : locator.levelOf(fault.event, guilty[fault.kind]);
    std::optional<Position> at = locator.position(fault.event, level);
    if (!at || !locator.isUsers(fault.event))
      continue;
    Finding &finding = findings.emplace_back(present(fault, *at, context, locator));
    unsigned entry = graph.events[fault.event].entry;
    context.budget.workOnRepairs(entry);
    Repairs::Offer offer =
        context.budget.isSpent() ? Repairs::Offer() : repairs->mend(fault, level);
    if (context.budget.isSpent())
      offer = {.verdict = RepairVerdict::TooLarge};
    context.budget.workOn(entry);
    auto &[repair, verdict, obstacle] = offer;
    // Every repair is written with the library, which needs C++11.
    if (unit.ast.getLangOpts().CPlusPlus11)
      finding.repair = std::move(repair);
    if (verdict)
      withhold(finding, *verdict, obstacle ? locator.position(*obstacle) : std::nullopt);
    presented.emplace_back(&fault, findings.size() - 1);
    finding.trace = tabulate(proofs.badExecution(fault), locator, unit.files);
    if (fault.conflict)
      finding.trace += explain(*fault.conflict);
  }
  if (repairs)
    withholdHalves(presented, *repairs, context, findings);
  context.budget.workOnUnit();
  return {std::move(findings), faultyEntries(diagnosis, graph)};
}

} // namespace fencelint::ordering
