#include "checks/ir/Dump.h"

#include "checks/core/MemoryOrder.h"
#include "checks/ir/Dependence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace fencelint::inline ir {
namespace {

using Kind = Event::Kind;
using llvm::formatv;

template <class Enum, size_t Count>
const char *nameOf(Enum value, const char *const (&names)[Count], Enum first = {}) {
  return names[static_cast<size_t>(value) - static_cast<size_t>(first)];
}

/// Spells terms. A long one gets a name, so that the text grows no faster than the graph.
class TermPrinter {
public:
  TermPrinter(const EventGraph &graph, EventId firstEvent, std::string &definitions)
      : graph(graph), firstEvent(firstEvent), definitions(definitions) {}

  std::string operator()(TermId root) {
    std::vector<TermId> missing;
    walk(graph.terms, root, [&](TermId part, TermStack &) {
      return !spellings.contains(part) && (missing.push_back(part), true);
    });
    llvm::sort(missing);
    for (TermId part : missing)
      spellings[part] = abbreviated(part);
    for (TermId part : missing)
      if (Term term = graph.terms[part]; term.op == Op::LoopValue)
        definitions += formatv("      {0} = {1}, then {2}\n", spellings[part], spellings[term.a],
                               spellings[term.b]);
    return spellings[root];
  }

private:
  std::string abbreviated(TermId id) {
    constexpr size_t longest = 60;
    Op op = graph.terms[id].op;
    if (op == Op::LoopValue || op == Op::Unknown)
      return formatv("{0}{1}", op == Op::Unknown ? "?" : "v", ++names[op]);
    std::string text = spelled(graph.terms[id]);
    if (text.size() <= longest)
      return text;
    std::string name = formatv("t{0}", ++names[Op::None]);
    definitions += formatv("      {0} = {1}\n", name, text);
    return name;
  }

  std::string spelled(const Term &term) {
    constexpr const char *registers[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    switch (term.op) {
    case Op::Constant:
      return std::to_string(term.value);
    case Op::Parameter:
      return graph.symbols[term.value].name;
    case Op::Variable:
      return "&" + graph.symbols[term.value].name;
    case Op::ThreadIndex:
    case Op::BlockIndex:
    case Op::BlockSize:
    case Op::GridSize:
      return formatv("{0}.{1}", nameOf(term.op, registers, Op::ThreadIndex),
                     nameOf(term.value, {"x", "y", "z", "all"}));
    case Op::Read:
      return formatv("#{0}", term.value - firstEvent);
    case Op::Member:
      return formatv("{0}->{1}", spellings[term.a], graph.fields[term.value].name);
    case Op::Field:
      return formatv("{0}.{1}", spellings[term.a],
                     term.value < 0 ? "[]" : graph.fields[term.value].name);
    case Op::Offset:
      return graph.terms.constantOf(term.b) == 0
                 ? spellings[term.a]
                 : formatv("({0} + {1})", spellings[term.a], spellings[term.b]).str();
    default:
      return call(term);
    }
  }

  std::string call(const Term &term) {
    static const std::map<Op, const char *> functions = {
        {Op::Spread, "spread"},   {Op::Group, "group"},     {Op::Select, "select"},
        {Op::Add, "add"},         {Op::Multiply, "mul"},    {Op::Divide, "div"},
        {Op::Remainder, "rem"},   {Op::BitAnd, "and"},      {Op::BitOr, "or"},
        {Op::BitXor, "xor"},      {Op::ShiftLeft, "shl"},   {Op::ShiftRight, "shr"},
        {Op::Extend, "extend"},   {Op::Truncate, "narrow"}, {Op::Equal, "eq"},
        {Op::FloatEqual, "feq"},  {Op::Less, "lt"},         {Op::FloatLess, "flt"},
        {Op::Not, "not"},         {Op::And, "both"},        {Op::Or, "either"},
        {Op::FloatAdd, "fadd"},   {Op::Local, "local"},     {Op::Element, "element"},
        {Op::Update, "aggregate"}};
    auto found = functions.find(term.op);
    std::string text = found == functions.end() ? "f" : found->second;
    if (isArithmetic(term.op) || isComparison(term.op))
      text += formatv(".{0}{1}", term.type.isSigned ? "" : "u", unsigned{term.type.bits});
    llvm::SmallVector<std::string, 3> operands;
    for (TermId operand : {term.a, term.b, term.c})
      if (operand)
        operands.push_back(spellings[operand]);
    return text + "(" + llvm::join(operands, ", ") + ")";
  }

  const EventGraph &graph;
  EventId firstEvent;
  std::string &definitions;
  std::map<TermId, std::string> spellings{{0, "?"}};
  std::map<Op, unsigned> names;
};

const char *verbOf(const Event &event) {
  if (event.rmw != RmwKind::None)
    return nameOf(event.rmw, {"", "add", "sub", "wrap", "exchange", "cas", "min", "max", "and",
                              "or", "xor", "bits"});
  if (event.kind == Kind::Access)
    return event.writes ? "store" : "load";
  return nameOf(
      event.kind,
      {"join",    "assume",  "",       "fence",      "proxy-fence", "barrier",         "arrive",
       "wait",    "shuffle", "issue",  "commit",     "wait-group",  "dependency-wait", "untracked",
       "unknown", "print",   "launch", "set-device", "host-wait",   "host-call"});
}

std::string mnemonicOf(const Event &event) {
  llvm::SmallVector<std::string> words{verbOf(event)};
  bool isOrdered = event.mode == AccessMode::Atomic || event.kind == Kind::Fence ||
                   event.kind == Kind::Arrive || event.kind == Kind::Wait;
  if (isOrdered)
    words.emplace_back(orderName(event.isSequential ? MemoryOrder::SeqCst
                                                    : orderThat(event.acquires, event.releases)));
  else
    words.push_back(nameOf(event.mode, {"", "read-only", "uncached", "volatile"}));
  if (isOrdered || event.kind == Kind::Barrier)
    words.emplace_back(event.scope == ThreadScope::Warp ? "warp" : scopeName(event.scope));
  words.push_back(
      nameOf(event.space, {"", "global", "shared", "cluster-shared", "constant", "local"}));
  words.push_back(nameOf(event.proxy, {"", "async", "tensormap", "alias"}));
  words.push_back(nameOf(event.group, {"", "copy", "bulk", "matrix"}));
  words.push_back(event.awaitsOnlyReads ? "read" : "");
  words.push_back(event.mayBeHoisted ? "hoistable" : "");
  llvm::erase(words, "");
  return llvm::join(words, ".");
}

std::string operandsOf(const Event &event, TermPrinter &spell) {
  std::string text;
  if (event.address)
    text += " [" + spell(event.address) + "]";
  if (event.kind == Kind::Access)
    text += event.size ? formatv(":{0}", event.size).str() : ":?";
  for (auto [label, term] :
       {std::pair("from ", event.source), std::pair("if ", event.expected),
        std::pair("", event.reads && !event.writes ? 0 : event.value),
        std::pair("at ", event.barrier), std::pair("among ", event.participants)})
    if (term)
      text += formatv(" {0}{1}", label, spell(term));
  return text;
}

} // namespace

std::string dumpEvents(const EventGraph &graph, const Entry &entry,
                       llvm::function_ref<std::string(EventId)> placeOf) {
  std::string text;
  EventId first = entry.events.first;
  TermPrinter spell(graph, first, text);
  for (EventId id = first + 1; id < entry.events.last; ++id) {
    const Event &event = graph.events[id];
    std::string line =
        formatv("{0,4}  {1}{2}", id - first, mnemonicOf(event), operandsOf(event, spell));
    if (!llvm::equal(event.predecessors, llvm::ArrayRef(id - 1))) {
      line += "  <-";
      for (EventId from : event.predecessors)
        line += formatv(" {0}", from - first);
    }
    std::string place = placeOf(id);
    text += line + (place.empty() ? "" : "  // " + place) + "\n";
  }
  return text;
}

} // namespace fencelint::inline ir
