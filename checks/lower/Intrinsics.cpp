// Lowers CUDA's intrinsics, cooperative groups and runtime calls.

#include "checks/lower/Interpreter.h"
#include "checks/source/Declarations.h"

#include "llvm/ADT/StringSwitch.h"

namespace fencelint::lower {
namespace {

using namespace clang;
using Kind = Event::Kind;

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

} // namespace

std::optional<TermId> Interpreter::callIntrinsic(const Invocation &call) {
  StringRef name = call.name();
  if (name.consume_front("__nvvm_read_ptx_sreg_")) {
    auto [special, dimension] = name.split('_');
    Op op = llvm::StringSwitch<Op>(special)
                .Case("tid", Op::ThreadIndex)
                .Case("ctaid", Op::BlockIndex)
                .Case("ntid", Op::BlockSize)
                .Case("nctaid", Op::GridSize)
                .Case("laneid", Op::Lane)
                .Default(Op::None);
    return op == Op::None ? 0 : terms.make(op, dimension.empty() ? 0 : dimension[0] - 'x');
  }
  // Terms have no types, so a reinterpretation changes nothing.
  if ((name.starts_with("__") && name.contains("_as_")) ||
      startsWithAny(name, {"__builtin_expect", "__cvta_", "__builtin_addressof"}) ||
      (call.arguments.size() == 1 && llvm::is_contained({"move", "forward", "addressof"}, name)))
    return call.argument(0);
  if (llvm::is_contained({"__ldg", "__ldcg", "__ldcv", "__ldca", "__ldcs", "__ldlu"}, name)) {
    AccessMode mode = name == "__ldg"                        ? AccessMode::ReadOnlyCache
                      : name == "__ldcg" || name == "__ldcv" ? AccessMode::Uncached
                                                             : AccessMode::Plain;
    return emitAccess({.reads = true, .mode = mode, .address = call.argument(0)}, call.syntax);
  }
  if (llvm::is_contained({"__stcg", "__stwt", "__stwb", "__stcs"}, name))
    return emitAccess({.writes = true,
                       .mode = AccessMode::Uncached,
                       .address = call.argument(0),
                       .value = call.argument(1)},
                      call.syntax);
  if ((name == "memcpy" || name == "__builtin_memcpy") && call.arguments.size() == 3) {
    store(call.argument(0), load(call.argument(1), {}, call.syntax), {}, call.syntax);
    return call.argument(0);
  }
  if (name == "__trap" || name == "__assert_fail") {
    state.tails.clear();
    return 0;
  }
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(call.callee);
      constructor && constructor->getParent()->getName() == "dim3" && call.arguments.size() == 3) {
    dim3 = constructor->getParent();
    for (auto [field, size] : llvm::zip(constructor->getParent()->fields(), call.arguments))
      store(memberOf(call.object, *field), size);
    return 0;
  }
  return std::nullopt;
}

std::optional<TermId> Interpreter::callCollective(const Invocation &call) {
  StringRef name = call.name();
  if (name == "__syncwarp" || name == "__nvvm_bar_warp_sync") {
    emit({.kind = Kind::Barrier, .scope = ThreadScope::Warp}, call.syntax);
    return 0;
  }
  if (startsWithAny(name, {"__cluster_barrier", "__nvvm_barrier_cluster", "__mbarrier"})) {
    emit({.kind = Kind::Opaque}, call.syntax);
    return 0;
  }
  if (startsWithAny(name, {"__syncthreads", "__barrier_sync", "__nvvm_bar"})) {
    emit({.kind = Kind::Barrier, .scope = ThreadScope::Block}, call.syntax);
    return call.arguments.empty() ? 0 : terms.make(Op::Spread, 1, call.argument(0));
  }
  if (startsWithAny(name, {"__shfl", "__any", "__all", "__ballot", "__match_", "__reduce_"})) {
    emit({.kind = Kind::Shuffle}, call.syntax);
    return terms.make(Op::Spread, 0, call.argument(name.ends_with("_sync") ? 1 : 0));
  }
  return std::nullopt;
}

std::optional<TermId> Interpreter::callCooperativeGroups(const Invocation &call) {
  if (!source::isInNamespace(*call.callee, "cooperative_groups"))
    return std::nullopt;
  StringRef name = call.name();
  const CXXRecordDecl *group = call.objectClass;
  if (!group && !call.argumentSyntax.empty())
    group = call.argumentSyntax[0]->IgnoreImpCasts()->getType()->getAsCXXRecordDecl();
  StringRef kind = group ? group->getName() : "";
  bool isWarp = kind.contains("tile") || kind == "coalesced_group";

  if (name == "sync" || name.starts_with("barrier_")) {
    bool inBlock = isWarp || kind == "thread_block" || kind == "thread_group";
    emit({.kind = inBlock ? Kind::Barrier : Kind::Opaque,
          .scope = kind == "coalesced_group" || isWarp ? ThreadScope::Warp : ThreadScope::Block},
         call.syntax);
    return 0;
  }
  TermId thread = terms.make(Op::ThreadIndex);
  if (name == "thread_rank" && (isWarp || kind == "thread_block"))
    return isWarp ? terms.make(Op::Lane) : thread;
  if (name == "thread_rank" && kind == "grid_group")
    return terms.apply(
        Op::Add, terms.apply(Op::Multiply, terms.make(Op::BlockIndex), terms.make(Op::BlockSize)),
        thread);
  if (call.objectClass &&
      (name.starts_with("shfl") || name == "any" || name == "all" || name == "ballot")) {
    emit({.kind = Kind::Shuffle}, call.syntax);
    return terms.make(Op::Spread, 0, call.argument(0));
  }
  return std::nullopt;
}

std::optional<TermId> Interpreter::callRuntime(const Invocation &call) {
  StringRef name = call.name();
  if (!onHost || !name.consume_front("cuda"))
    return std::nullopt;
  if (name == "SetDevice") {
    emit({.kind = Kind::SetDevice, .value = call.argument(0)}, call.syntax);
  } else if (name.ends_with("Synchronize") || name.ends_with("Query") || name == "Free" ||
             name == "StreamWaitEvent" || (name.starts_with("Memcpy") && !name.contains("Async"))) {
    emit({.kind = Kind::HostWait}, call.syntax);
    return callUnseen(call);
  } else if (name == "Malloc") {
    store(call.argument(0), graph.deviceAllocations.emplace_back(terms.unknown()), {}, call.syntax);
  } else if (name == "HostGetDevicePointer") {
    store(call.argument(0), call.argument(1), {}, call.syntax);
  } else if (name == "LaunchKernel" || name == "LaunchCooperativeKernel") {
    Term function = terms[call.argument(0)];
    const FunctionDecl *kernel =
        function.op == Op::Other ? functions.lookup(function.value) : nullptr;
    std::vector<TermId> arguments;
    for (unsigned index = 0; kernel && cellAt(call.argument(3)) && index < kernel->getNumParams();
         ++index) {
      TermId slot = terms.apply(Op::Offset, call.argument(3), terms.constant(index));
      arguments.push_back(load(load(slot, {}, call.syntax), {}, call.syntax));
    }
    launch(kernel, std::move(arguments), call.argument(1), call.argument(2), *call.syntax);
  } else {
    return std::nullopt;
  }
  return 0;
}

void Interpreter::launch(const FunctionDecl *kernel, std::vector<TermId> arguments, TermId grid,
                         TermId block, const Expr &syntax) {
  if (!kernel || !kernel->getDefinition() || !state.isLive())
    return;
  Launch &made = graph.launches.emplace_back(
      Launch{emit({.kind = Kind::Launch}, &syntax), kernel->getDefinition(), std::move(arguments)});
  if (!dim3)
    return;
  for (auto [field, blocks, threads] : llvm::zip(dim3->fields(), made.grid, made.block)) {
    blocks = terms.constantOf(terms.field(grid, number(field)));
    threads = terms.constantOf(terms.field(block, number(field)));
  }
}

} // namespace fencelint::lower
