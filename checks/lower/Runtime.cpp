// Lowers the host's calls into CUDA's runtime and driver: allocations, waits and launches.

#include "checks/lower/Interpreter.h"

namespace fencelint::lower {
namespace {

using namespace clang;
using Kind = Event::Kind;

} // namespace

void Interpreter::callRuntime(const Invocation &call, cuda::CallEffect::Kind kind) {
  using enum cuda::CallEffect::Kind;
  if (kind == SetDevice) {
    emit({.kind = Kind::SetDevice, .value = call.argument(0)}, call.syntax);
  } else if (kind == HostWait) {
    emit({.kind = Kind::HostWait}, call.syntax);
    callUnseen(call);
  } else if (kind == AllocateThrough || kind == ImportMemory) {
    TermId pointer = terms.unknown();
    if (kind == AllocateThrough)
      graph.allocations.insert(pointer);
    // One of a table may be the process's own.
    if (kind == ImportMemory && terms[call.argument(0)].op != Op::Offset)
      graph.imports.insert(pointer);
    store(call.argument(0), pointer, ast.VoidPtrTy, call.syntax);
  } else if (kind == MapMemory) {
    if (graph.hasPeers)
      graph.imports.insert(terms.unconverted(call.argument(0)));
  } else if (kind == TranslateAddress) {
    store(call.argument(0), call.argument(1), ast.VoidPtrTy, call.syntax);
  } else if (kind == Launch) {
    const FunctionDecl *kernel = kernelAt(call.argument(0));
    launch(kernel, argumentsIn(call.argument(3), kernel, call.syntax), call.argument(1),
           call.argument(2), call.argument(5), *call.syntax);
  } else if (call.arguments.size() >= 2) {
    launchByConfig(call);
  }
}

const FunctionDecl *Interpreter::kernelAt(TermId pointer) const {
  return terms[pointer].op == Op::Other ? functions.lookup(terms[pointer].value) : nullptr;
}

/// From an array of pointers to them.
std::vector<TermId> Interpreter::argumentsIn(TermId array, const FunctionDecl *kernel,
                                             const Stmt *syntax) {
  std::vector<TermId> arguments;
  for (unsigned index = 0; kernel && cellAt(array) && index < kernel->getNumParams(); ++index) {
    TermId slot = advance(array, ast.VoidPtrTy, terms.constant(index), {});
    arguments.push_back(load(load(slot, {}, syntax), {}, syntax));
  }
  return arguments;
}

void Interpreter::launchByConfig(const Invocation &call) {
  const CXXRecordDecl *config = call.argumentSyntax[0]->getType()->getPointeeCXXRecordDecl();
  auto setting = [&](StringRef name) {
    if (config && cellAt(call.argument(0)))
      for (const FieldDecl *field : config->fields())
        if (field->getName() == name)
          return load(memberOf(call.argument(0), *field), {}, call.syntax);
    return terms.unknown();
  };
  const FunctionDecl *kernel = kernelAt(call.argument(1));
  std::vector<TermId> arguments;
  // The template takes a reference to each argument, and the C function an array.
  if (call.callee->isTemplateInstantiation())
    for (TermId argument : llvm::drop_begin(call.arguments, 2))
      arguments.push_back(load(argument, {}, call.syntax));
  else
    arguments = argumentsIn(call.argument(2), kernel, call.syntax);
  TermId grid = setting("gridDim");
  TermId block = setting("blockDim");
  // An attribute may let it start before the stream's last kernel has ended.
  TermId stream = terms.constantOf(setting("numAttrs")) == 0 ? setting("stream") : terms.unknown();
  launch(kernel, std::move(arguments), grid, block, stream, *call.syntax);
}

void Interpreter::launch(const FunctionDecl *kernel, std::vector<TermId> arguments, TermId grid,
                         TermId block, TermId stream, const Expr &syntax) {
  if (!kernel || !state.isLive())
    return;
  Launch &made = graph.launches.emplace_back(
      Launch{emit({.kind = Kind::Launch}, &syntax),
             kernel->isDefined() ? kernel->getDefinition() : kernel, std::move(arguments)});
  made.isInDefaultStream = terms.constantOf(stream) == 0;
  made.isInLegacyStream =
      made.isInDefaultStream &&
      ast.getLangOpts().GPUDefaultStream == LangOptions::GPUDefaultStreamKind::Legacy &&
      !ast.Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM").hadMacroDefinition();
  if (!dim3)
    return;
  for (auto [field, blocks, threads] : llvm::zip(dim3->fields(), made.grid, made.block)) {
    blocks = terms.constantOf(terms.field(grid, numberOf(*field)));
    threads = terms.constantOf(terms.field(block, numberOf(*field)));
  }
}

} // namespace fencelint::lower
