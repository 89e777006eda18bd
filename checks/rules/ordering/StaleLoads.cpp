#include "checks/rules/ordering/StaleLoads.h"

#include "clang/AST/Decl.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

/// Its parameters and its local variables.
llvm::SmallVector<const VarDecl *> restrictedIn(const FunctionDecl &function) {
  llvm::SmallVector<const VarDecl *> found(function.parameters());
  for (const Decl *declaration : function.decls())
    if (const auto *variable = dyn_cast<VarDecl>(declaration))
      found.push_back(variable);
  llvm::erase_if(found, [](const VarDecl *one) { return !one->getType().isRestrictQualified(); });
  return found;
}

bool isRestrictedArgument(analysis::AnalysisContext &context, EventId access) {
  const std::vector<analysis::Place> &places = context.locations.of(context[access]).places;
  return !places.empty() && llvm::all_of(places, [&](const analysis::Place &place) {
    Term root = context.graph.terms[place.root];
    return root.op == Op::Parameter && context.graph.symbols[root.value].isRestricted &&
           context.graph.symbols[root.value].kind == Symbol::Kind::KernelParameter;
  });
}

/// Whether the compiler may go on using what a thread has had from the same place before a fence.
bool mayBeKeptInRegister(analysis::AnalysisContext &context, EventId read) {
  return llvm::any_of(context.sharing.aliasesBeside(read), [&](EventId earlier) {
    return context.budget.spend() && context[earlier].address == context[read].address &&
           context.flow.leads(earlier, read);
  });
}

} // namespace

// The compiler chooses that cache for a `__restrict__` pointer that the kernel never writes
// through.
bool usesReadOnlyCache(analysis::AnalysisContext &context, EventId read) {
  if (context[read].mode != AccessMode::Plain)
    return context[read].mode == AccessMode::ReadOnlyCache;
  const std::vector<analysis::Place> &places = context.locations.of(context[read]).places;
  return isRestrictedArgument(context, read) &&
         llvm::none_of(
             context.sharing.aliasesBeside(read, analysis::Among::Writes),
             [&](EventId other) { return context.locations.of(context[other]).places == places; });
}

bool mayEscapeFences(analysis::AnalysisContext &context, EventId access) {
  const EventGraph &graph = context.graph;
  const Event &event = context[access];
  if (event.mayBeHoisted || !event.reads || event.mode != AccessMode::Plain)
    return event.mayBeHoisted;
  if (isRestrictedArgument(context, access) && mayBeKeptInRegister(context, access))
    return true;
  bool isUnwritten = context.sharing.aliasesBeside(access, analysis::Among::Writes).empty();
  auto allowsCache = [&](const VarDecl *pointer) {
    return isUnwritten || pointer->getType()->getPointeeType().isConstQualified() ||
           mayBeKeptInRegister(context, access);
  };
  for (int call = event.call; call >= 0; call = graph.calls[call].parent)
    if (llvm::any_of(restrictedIn(*graph.calls[call].callee), allowsCache))
      return true;
  // Which accesses go through a kernel's own parameters is known.
  const Entry &entry = graph.entries[event.entry];
  return llvm::any_of(restrictedIn(*entry.function), [&](const VarDecl *pointer) {
    return (entry.kind != Entry::Kind::Kernel || !isa<ParmVarDecl>(pointer)) &&
           allowsCache(pointer);
  });
}

bool declaresRestricted(const EventGraph &graph, unsigned entry) {
  return !restrictedIn(*graph.entries[entry].function).empty() ||
         llvm::any_of(graph.calls, [&](const InlinedCall &call) {
           return call.entry == entry && !restrictedIn(*call.callee).empty();
         });
}

} // namespace fencelint::ordering
