// The rows of the table of effects that go by opcode. They follow chapter 9 of the PTX ISA.

#include "checks/cuda/Effects.h"
#include "checks/ptx/Mnemonic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::cuda {
namespace {

using enum Event::Kind;
using llvm::StringRef;

struct Row {
  StringRef pattern;
  Event::Kind kind;
  StringRef roles;
  /// The qualifiers that hold unless the instruction says otherwise. Besides PTX's own there are
  /// `reads`, `writes`, and the names of groups and proxies.
  StringRef implied;
};

// The first row that matches counts.
constexpr Row rows[] = {
    {"ld", Access, "ra", "reads"},
    {"ldu", Access, "ra", "reads.nc"},
    {"ldmatrix", Access, "ra", "reads.shared.b128"},
    {"st.async.release", Unknown},
    {"st.async", AsyncIssue, "a-b"},
    {"st.bulk", Untracked},
    {"st", Access, "av", "writes"},
    {"stmatrix", Access, "av", "writes.shared.b128"},
    {"atom.cas", Access, "raev", "reads.writes.relaxed.gpu"},
    {"atom", Access, "rav", "reads.writes.relaxed.gpu"},
    {"red.async.release", Unknown},
    {"red.async", AsyncIssue, "a-b"},
    {"red", Access, "av", "writes.relaxed.gpu"},
    {"multimem.ld_reduce", Access, "ra", "reads.alias"},
    {"multimem.st", Access, "av", "writes.alias"},
    {"multimem.red", Access, "av", "writes.relaxed.sys.alias"},
    {"multimem.cp", AsyncIssue, "asv", "bulk-group.async-proxy"},

    {"fence.proxy", ProxyFence},
    {"membar.proxy", ProxyFence},
    {"fence.mbarrier_init", Untracked},
    {"fence", Fence, "", "acq_rel"},
    {"membar", Fence, "", "sc"},

    {"bar.warp.sync", Barrier, "n", "warp"},
    {"bar.sync", Barrier, "bn", "cta"},
    {"bar.red", Barrier, "rbnv", "cta"},
    {"bar.arrive", Arrive, "bn", "cta.release"},
    {"barrier.cluster.arrive", Arrive, "", "release"},
    {"barrier.cluster.wait", Wait, "", "acquire"},
    {"barrier.sync", Barrier, "bn", "cta"},
    {"barrier.red", Barrier, "rbnv", "cta"},
    {"barrier.arrive", Arrive, "bn", "cta.release"},
    {"mbarrier.arrive", Arrive, "ra", "cta.release"},
    {"mbarrier.arrive_drop", Arrive, "ra", "cta.release"},
    {"mbarrier.test_wait", Wait, "ra", "cta.acquire"},
    {"mbarrier.try_wait", Wait, "ra", "cta.acquire"},
    {"mbarrier.pending_count", Join, "r"},
    {"mbarrier", Untracked},

    {"shfl", Shuffle, "rv"},
    {"vote", Shuffle, "rv"},
    {"match", Shuffle, "rv"},
    {"redux", Shuffle, "rv"},
    {"elect", Shuffle, "r"},

    {"cp.async.mbarrier.arrive", Arrive, "a", "cta.relaxed.copy-group"},
    {"cp.async.bulk.prefetch", Join},
    {"cp.async.bulk.commit_group", Commit, "", "bulk-group"},
    {"cp.async.bulk.wait_group", WaitGroup, "v", "bulk-group"},
    {"cp.async.bulk.tensor.bulk_group", AsyncIssue, "as", "bulk-group.async-proxy"},
    {"cp.async.bulk.tensor", AsyncIssue, "asb", "async-proxy"},
    {"cp.async.bulk.bulk_group", AsyncIssue, "asv", "bulk-group.async-proxy"},
    {"cp.async.bulk", AsyncIssue, "asvb", "async-proxy"},
    {"cp.async.commit_group", Commit, "", "copy-group"},
    {"cp.async.wait_group", WaitGroup, "v", "copy-group"},
    {"cp.async.wait_all", WaitGroup, "", "copy-group"},
    {"cp.async", AsyncIssue, "asv", "copy-group"},
    {"wgmma.mma_async", AsyncIssue, "r", "matrix-group.async-proxy"},
    {"wgmma.commit_group", Commit, "", "matrix-group"},
    {"wgmma.wait_group", WaitGroup, "v", "matrix-group"},
    {"wgmma.fence", Join},
    {"tcgen05.commit", Arrive, "a", "cluster.relaxed"},
    {"tcgen05.ld", Untracked, "r"},
    {"tcgen05", Untracked},
    {"griddepcontrol.wait", DependencyWait},
    {"griddepcontrol", Untracked},

    {"wmma.load", Untracked, "r"},
    {"wmma.store", Untracked},
    {"clusterlaunchcontrol.query_cancel", Join, "r"},
    {"clusterlaunchcontrol", Untracked},
    {"tensormap", Untracked},
    {"mapa", Untracked, "r"},
    {"tex", Untracked, "r"},
    {"tld4", Untracked, "r"},
    {"suld", Untracked, "r"},
    {"sust", Untracked},
    {"sured", Untracked},
    {"discard", Untracked},
};

/// These compute their first operand from the others.
constexpr StringRef computing =
    "abs activemask add addc alloca and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy "
    "cvt cvta div dp2a dp4a ex2 fma fns getctarank isspacep istypep lg2 lop3 mad mad24 madc max "
    "min mma mov movmatrix mul mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp shf shl "
    "shr sin slct sqrt stacksave sub subc suq szext tanh testp txq vabsdiff vabsdiff2 vabsdiff4 "
    "vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vset vset2 vset4 vshl "
    "vshr vsub vsub2 vsub4 wmma xor";

/// These change neither a register nor what any access sees.
constexpr StringRef idle =
    "applypriority brkpt nanosleep pmevent prefetch prefetchu setmaxnreg stackrestore";

void readOrder(StringRef word, Event &event) {
  using enum ptx::Order;
  std::optional<ptx::Order> order = ptx::orderNamed(word);
  if (!order || order == Weak)
    return;
  event.acquires = order == Acquire || order == AcqRel || order == SeqCst;
  event.releases = order == Release || order == AcqRel || order == SeqCst;
  event.isSequential = order == SeqCst;
  if (event.kind == Access)
    event.mode = AccessMode::Atomic;
}

void readScope(StringRef word, Event &event) {
  using enum ThreadScope;
  constexpr ThreadScope scopes[] = {Block, Cluster, Device, System};
  if (std::optional<ptx::Scope> scope = ptx::scopeNamed(word))
    event.scope = scopes[static_cast<unsigned>(*scope)];
  else if (word == "gl" || word == "warp")
    event.scope = word == "gl" ? Device : Warp;
}

/// A fence's restriction names the space that it is confined to.
std::optional<AddressSpace> spaceNamed(StringRef word) {
  word.consume_front("sync_restrict::");
  return llvm::StringSwitch<std::optional<AddressSpace>>(word)
      .Case("global", AddressSpace::Global)
      .Cases({"shared", "shared::cta"}, AddressSpace::Shared)
      .Case("shared::cluster", AddressSpace::ClusterShared)
      .Case("const", AddressSpace::Constant)
      .Cases({"local", "param", "param::entry", "param::func"}, AddressSpace::Local)
      .Default(std::nullopt);
}

void readAccess(StringRef word, Event &event) {
  event.reads |= word == "reads";
  event.writes |= word == "writes";
  event.mode = std::max(event.mode, llvm::StringSwitch<AccessMode>(word)
                                        .Case("volatile", AccessMode::Volatile)
                                        .Cases({"cg", "cv", "wt"}, AccessMode::Uncached)
                                        .Default(AccessMode::Plain));
  if (event.writes)
    event.rmw = llvm::StringSwitch<RmwKind>(word)
                    .Case("add", RmwKind::Add)
                    .Cases({"inc", "dec"}, RmwKind::Wrap)
                    .Case("exch", RmwKind::Exchange)
                    .Case("cas", RmwKind::CompareAndSwap)
                    .Case("min", RmwKind::Min)
                    .Case("max", RmwKind::Max)
                    .Case("and", RmwKind::And)
                    .Case("or", RmwKind::Or)
                    .Case("xor", RmwKind::Xor)
                    .Default(event.rmw);
}

void readQualifiers(llvm::ArrayRef<StringRef> words, Event &event) {
  // A copy names the space of its destination first.
  for (StringRef word : llvm::reverse(words))
    event.space = spaceNamed(word).value_or(event.space);
  for (StringRef word : words) {
    readOrder(word, event);
    readScope(word, event);
    if (event.kind == Access)
      readAccess(word, event);
    event.awaitsOnlyReads |= event.kind == WaitGroup && word == "read";
    event.group = llvm::StringSwitch<AsyncGroup>(word)
                      .Case("copy-group", AsyncGroup::Copy)
                      .Case("bulk-group", AsyncGroup::Bulk)
                      .Case("matrix-group", AsyncGroup::Matrix)
                      .Default(event.group);
    event.proxy = llvm::StringSwitch<Proxy>(word)
                      .Cases({"async-proxy", "async::generic"}, Proxy::Async)
                      .Case("async", event.kind == ProxyFence ? Proxy::Async : event.proxy)
                      .Case("tensormap::generic", Proxy::TensorMap)
                      .Case("alias", Proxy::Alias)
                      .Default(event.proxy);
  }
  // Whatever its cache operator, such a load is not coherent.
  if (event.kind == Access && llvm::is_contained(words, "nc"))
    event.mode = AccessMode::ReadOnlyCache;
}

InstructionEffect effectOf(const Row &row, const ptx::Mnemonic &mnemonic, size_t operands) {
  InstructionEffect effect{{.kind = row.kind}, row.roles};
  if (llvm::is_contained({"tex", "tld4", "suld"}, row.pattern))
    effect.event.mode = AccessMode::ReadOnlyCache;
  if (row.kind == Join || row.kind == Untracked || row.kind == Unknown)
    return effect;
  std::string impliedText = ("." + row.implied).str();
  ptx::Mnemonic implied(impliedText);
  readQualifiers(implied.qualifiers(), effect.event);
  readQualifiers(mnemonic.qualifiers(), effect.event);
  effect.event.combines = row.kind == Barrier || (row.kind == Shuffle && row.pattern != "shfl");
  if (row.kind == Access) {
    llvm::SmallVector<ptx::DataType, 2> types = implied.types();
    llvm::append_range(types, mnemonic.types());
    effect.event.size = types.empty() ? 0 : types.front().bits / 8;
    effect.elements = mnemonic.elements();
  }
  // The count of threads is optional even where the predicate comes after it.
  if (row.roles == "rbnv" && operands == 3)
    effect.roles = "rbv";
  return effect;
}

} // namespace

InstructionEffect effectOfInstruction(StringRef text, size_t operands) {
  ptx::Mnemonic mnemonic(text);
  StringRef opcode = mnemonic.opcode();
  // An operand of the statement may supply any qualifier.
  if (text.contains('%'))
    return {{.kind = Unknown}};
  for (const Row &row : rows)
    if (row.pattern.starts_with(opcode) && mnemonic.matches(ptx::Mnemonic(row.pattern)))
      return effectOf(row, mnemonic, operands);
  if (opcode == "bra")
    return {.flow = InstructionEffect::Flow::Branches};
  if (opcode == "exit")
    return {.flow = InstructionEffect::Flow::Exits};
  if (opcode == "trap")
    return {.flow = InstructionEffect::Flow::Traps};
  if (llvm::is_contained(llvm::split(computing, ' '), opcode))
    return {.roles = "r"};
  return {{.kind = llvm::is_contained(llvm::split(idle, ' '), opcode) ? Join : Unknown}};
}

void assign(Event &event, char role, TermId operand) {
  constexpr std::pair<Role, TermId Event::*> members[] = {
      {Address, &Event::address},   {Value, &Event::value},
      {Expected, &Event::expected}, {Source, &Event::source},
      {BarrierId, &Event::barrier}, {Participants, &Event::participants}};
  for (auto [own, member] : members)
    if (own == role)
      event.*member = operand;
}

TermId specialRegister(StringRef name, Terms &terms) {
  if (name == "laneid")
    return terms.lane();
  if (name == "warpsize" || name == "WARP_SZ")
    return terms.constant(warpSize);
  if (name.size() < 3 || name.back() < 'x' || name.back() > 'z')
    return 0;
  Op op = llvm::StringSwitch<Op>(name.drop_back(2))
              .Case("tid", Op::ThreadIndex)
              .Case("ctaid", Op::BlockIndex)
              .Case("ntid", Op::BlockSize)
              .Case("nctaid", Op::GridSize)
              .Default(Op::None);
  return op == Op::None ? 0 : terms.make(op, name.back() - 'x');
}

} // namespace fencelint::cuda
