#include "checks/plugin/UnitFindings.h"

#include "checks/cuda/Operations.h"
#include "checks/driver/Driver.h"
#include "checks/edit/IncludePoint.h"
#include "checks/edit/RepairSet.h"
#include "checks/plugin/PreambleScope.h"
#include "checks/rules/hardware/TargetFindings.h"
#include "checks/rules/legacy/LegacyCalls.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Syntax/Tokens.h"

namespace fencelint::plugin {
namespace {

thread_local std::weak_ptr<UnitFindings> current;

bool meet(const Repair &a, const Repair &b) {
  auto share = [](const auto &ours, const auto &theirs) {
    return llvm::any_of(ours, [&](const auto &one) {
      return llvm::any_of(theirs, [&](const auto &other) { return one.at == other.at; });
    });
  };
  return share(a.edits, b.edits) || share(a.calls, b.calls);
}

/// Of two fixes at the same places clang-tidy keeps the one that replaces more text. Joining a
/// call's first two edits makes its repair prevail over its exact rewrite.
void outweighExactFix(std::vector<Edit> &edits, const source::SourceText &text) {
  if (edits.size() < 2)
    return;
  Edit &first = edits[0];
  first.text += text.bytes().slice(first.at.offset + first.length, edits[1].at.offset);
  first.text += edits[1].text;
  first.length = edits[1].at.offset + edits[1].length - first.at.offset;
  edits.erase(edits.begin() + 1);
}

} // namespace

std::shared_ptr<UnitFindings> UnitFindings::of(clang::Preprocessor &preprocessor, bool inEditor) {
  std::shared_ptr<UnitFindings> unit = current.lock();
  if (!unit || &unit->preprocessor != &preprocessor)
    current = unit = std::make_shared<UnitFindings>(preprocessor, inEditor);
  return unit;
}

UnitFindings::UnitFindings(clang::Preprocessor &preprocessor, bool inEditor)
    : preprocessor(preprocessor), inEditor(inEditor),
      files(preprocessor.getSourceManager(),
            [&sources = preprocessor.getSourceManager()](clang::FileID file, llvm::StringRef) {
              return !sources.isInSystemHeader(sources.getLocForStartOfFile(file));
            }),
      facts(preprocessor, files) {
  if (!inEditor) {
    preprocessor.setTokenWatcher([this](const clang::Token &token) { facts.observe(token); });
    return;
  }
  // The preamble holds the top of the main file a second time. The first to be seen stands for
  // both.
  clang::FileID main = preprocessor.getSourceManager().getMainFileID();
  if (!files.path(main).empty())
    files.text(main);
}

void UnitFindings::replay(llvm::ArrayRef<clang::syntax::Token> tokens) {
  std::shared_ptr<UnitFindings> unit = current.lock();
  if (!unit)
    return;
  const clang::Preprocessor &preprocessor = unit->preprocessor;
  for (const clang::syntax::Token &collected : tokens) {
    clang::Token token;
    token.startToken();
    token.setKind(collected.kind());
    token.setLocation(collected.location());
    if (token.is(clang::tok::identifier))
      token.setIdentifierInfo(
          preprocessor.getIdentifierInfo(collected.text(preprocessor.getSourceManager())));
    unit->facts.observe(token);
  }
}

std::vector<Finding> UnitFindings::report(llvm::StringRef check, clang::ASTContext &ast) {
  if (!sites)
    inEditor ? analyseForEditor(ast) : analyse(ast);
  std::vector<Finding> own;
  llvm::copy_if(findings, std::back_inserter(own),
                [&](const Finding &finding) { return finding.check == check; });
  return own;
}

void UnitFindings::analyse(clang::ASTContext &ast) {
  // Targets are judged even if that check is off, because they decide what may be rewritten.
  driver::UnitAnalysis result = driver::analyseUnit(
      ast, preprocessor, facts, files,
      {.targets = driver::TargetCheck::JudgeFromHere, .kernels = kernelAnalysis()});
  sites = std::move(result.sites);
  findings = std::move(result.unsupported);
  addLegacyFindings();
  addFaults(std::move(result.inKernels));
}

void UnitFindings::analyseForEditor(clang::ASTContext &ast) {
  PreambleScope scope(ast, files);
  analyse(ast);
  confineToMainFile();
}

KernelAnalysis UnitFindings::kernelAnalysis() const {
  // A statement that is being typed drops out of the tree, and may be the very fence.
  if (inEditor && preprocessor.getDiagnostics().getClient()->getNumErrors() > 0)
    return KernelAnalysis::None;
  return analysisFor([&](llvm::StringRef check) { return isStrict.contains(check); });
}

/// An editor changes only the open file, and half a fix is worse than none.
void UnitFindings::confineToMainFile() {
  llvm::StringRef main = files.path(preprocessor.getSourceManager().getMainFileID());
  auto isElsewhere = [&](const auto &placed) { return placed.at.file != main; };
  std::erase_if(findings, isElsewhere);
  for (Finding &finding : findings) {
    if (llvm::any_of(finding.edits, isElsewhere))
      finding.edits.clear();
    if (finding.repair && llvm::any_of(finding.repair->edits, isElsewhere))
      finding.repair.reset();
  }
}

bool UnitFindings::isSuppressed(const Finding &finding) {
  return suppressions.try_emplace(finding.at.file, text(finding.at.file))
      .first->second.covers(finding.check, finding.at.offset);
}

void UnitFindings::addLegacyFindings() {
  for (const auto &[at, site] : *sites) {
    if (site.isForeign() || !isStrict.contains(cuda::findOperation(site.name)->check()))
      continue;
    Finding &finding = findings.emplace_back(legacy::describe(text(at.file), at.offset, site));
    if (isSuppressed(finding))
      continue;
    for (const std::string &host : finding.needsInclude)
      if (inEditor ||
          includeCarriers.try_emplace(host, finding.edits.begin(), finding.edits.end()).second)
        if (std::optional<Edit> include = edit::includeLibrary(text(host), finding.includeFirst))
          finding.edits.push_back(std::move(*include));
  }
}

void UnitFindings::addFaults(std::vector<Finding> faults) {
  edit::RepairSet accepted(*sites, std::bind_front(&UnitFindings::text, this), findings);
  // Repairs that meet at a call or a statement all go to the first of their warnings.
  std::map<size_t, std::vector<Repair>> groups;
  for (Finding &fault : faults) {
    auto strict = isStrict.find(fault.check);
    if (strict == isStrict.end() || fault.isRemark || (fault.formalOnly && !strict->second))
      continue;
    hardware::withholdRepair(fault, hardware::commandArchitectures(preprocessor));
    std::optional<Repair> repair = std::exchange(fault.repair, std::nullopt);
    findings.push_back(std::move(fault));
    if (!repair || isSuppressed(findings.back()))
      continue;
    if (inEditor) {
      findings.back().repair = repairAlone(*repair);
      continue;
    }
    if (!accepted.add(*repair))
      continue;
    std::vector<Repair> joined{*repair};
    size_t owner = findings.size() - 1;
    for (auto &[index, group] : groups) {
      if (llvm::none_of(group, std::bind_front(meet, *repair)))
        continue;
      owner = std::min(owner, index);
      llvm::append_range(joined, std::exchange(group, {}));
    }
    groups[owner] = std::move(joined);
  }
  for (const auto &[owner, group] : groups)
    findings[owner].repair = {.edits = repairEdits(group)};
}

std::optional<Repair> UnitFindings::repairAlone(const Repair &repair) {
  edit::RepairSet alone(*sites, std::bind_front(&UnitFindings::text, this), {});
  if (!alone.add(repair))
    return std::nullopt;
  return Repair{edit::editsWithIncludes(alone.fixes(), std::bind_front(&UnitFindings::text, this))};
}

std::vector<Edit> UnitFindings::repairEdits(llvm::ArrayRef<Repair> group) {
  edit::RepairSet repairs(*sites, std::bind_front(&UnitFindings::text, this), {});
  for (const Repair &repair : group)
    repairs.add(repair);
  std::vector<Finding> fixes = repairs.fixes();
  for (Finding &call : llvm::drop_begin(fixes))
    outweighExactFix(call.edits, text(call.edits.front().at.file));

  std::vector<Edit> edits;
  for (const Finding &fix : fixes)
    llvm::append_range(edits, fix.edits);
  for (const Finding &fix : fixes) {
    for (const std::string &host : fix.needsInclude) {
      // The include falls to a repair if no other fix has it, or the repair displaces that fix.
      auto [carrier, isFirst] = includeCarriers.try_emplace(host);
      if (!isFirst && llvm::none_of(edits, std::bind_front(edit::overlaps, carrier->second)))
        continue;
      carrier->second.clear();
      if (std::optional<Edit> include = edit::includeLibrary(text(host), fix.includeFirst))
        edits.push_back(std::move(*include));
    }
  }
  return edits;
}

clang::SourceLocation UnitFindings::location(const Position &position) const {
  return preprocessor.getSourceManager().getComposedLoc(files.file(position.file), position.offset);
}

} // namespace fencelint::plugin
