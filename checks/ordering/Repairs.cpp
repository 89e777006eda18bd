#include "checks/ordering/Repairs.h"

#include "checks/legacy/Operations.h"
#include "checks/ordering/Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

using namespace clang;

bool wasEverMacro(Preprocessor &preprocessor, StringRef word) {
  return preprocessor.getIdentifierInfo(word)->hadMacroDefinition();
}

/// The library's constant, of a type whose name ends so, that is written within an expression.
const DeclRefExpr *findConstant(const Stmt *syntax, StringRef typeSuffix) {
  const auto *name = dyn_cast_if_present<DeclRefExpr>(syntax);
  if (const auto *constant = name ? dyn_cast<EnumConstantDecl>(name->getDecl()) : nullptr) {
    const auto *type = cast<EnumDecl>(constant->getDeclContext());
    return type->getQualifiedNameAsString().starts_with("scoped::") &&
                   type->getName().ends_with(typeSuffix)
               ? name
               : nullptr;
  }
  // The last argument is the call's own; an earlier one may hold another call.
  if (const auto *call = dyn_cast_if_present<CXXMemberCallExpr>(syntax);
      call && typeSuffix == "_scope")
    return findConstant(call->getImplicitObjectArgument()->IgnoreImplicit(), typeSuffix);
  if (const auto *call = dyn_cast_if_present<CallExpr>(syntax); call && call->getNumArgs() > 0)
    return findConstant(call->getArgs()[call->getNumArgs() - 1]->IgnoreImplicit(), typeSuffix);
  if (const auto *made = dyn_cast_if_present<CXXConstructExpr>(syntax);
      made && made->getNumArgs() == 2)
    return findConstant(made->getArg(1)->IgnoreImplicit(), typeSuffix);
  return nullptr;
}

/// The line break and indentation that put another statement on its own line beside this one.
std::string lineBeside(const TokenSpan &span) {
  StringRef before = span.text->bytes().take_front(span.begin());
  StringRef line = before.rtrim(" \t");
  if (!line.ends_with("\n"))
    return " ";
  return before.drop_front(line.size() - (line.ends_with("\r\n") ? 2 : 1)).str();
}

/// Past a statement, and past the comment that ends its line.
unsigned endWithComment(const TokenSpan &span) {
  StringRef rest =
      span.text->gapAfter(span.last).take_until([](char c) { return c == '\r' || c == '\n'; });
  return span.end() + (rest.ltrim().starts_with("//") && !rest.ends_with("\\") ? rest.size() : 0);
}

} // namespace

Repairs::Repairs(const Context &context) : context(context), graph(context.graph) {
  auto any = [&](bool Site::*flag) {
    return llvm::any_of(context.sites, [&](const auto &entry) { return entry.second.*flag; });
  };
  library = any(&Site::hidden) ? "::scoped::" : "scoped::";
  libraryIsUsable =
      !any(&Site::includeFirst) &&
      llvm::none_of(context.sites,
                    [](const auto &entry) { return entry.second.refusal == Refusal::NameTaken; }) &&
      llvm::none_of(std::initializer_list<StringRef>{"scoped", "acquire", "release", "acq_rel",
                                                     "seq_cst", "relaxed", "block", "device",
                                                     "system", "load", "store"},
                    [&](StringRef word) { return wasEverMacro(context.preprocessor, word); });
  for (const Fault &fault : context.diagnosis.faults)
    narrowFences.insert(fault.narrowFences.begin(), fault.narrowFences.end());
}

std::optional<Repair> Repairs::mend(const Fault &fault, unsigned faultLevel) {
  repair = {};
  level = faultLevel;
  bool mended = false;
  switch (fault.kind) {
  case Fault::Kind::MissingRelease:
    mended = (!fault.unjoined || addBarrier(fault, Where::Before)) &&
             (!fault.unfenced || addRelease(fault));
    break;
  case Fault::Kind::MissingAcquire:
    mended = (!fault.unfenced || addAcquire(fault)) &&
             (!fault.unjoined || addBarrier(fault, Where::After));
    break;
  case Fault::Kind::NarrowFence:
    mended = widenFences(fault);
    break;
  case Fault::Kind::NarrowAtomic:
    mended = level == 0 && widen(fault.event, fault.scope);
    break;
  case Fault::Kind::PlainPoll:
  case Fault::Kind::PlainSignal:
  case Fault::Kind::PlainRead:
    mended = level == 0 && makeAtomic(fault);
    break;
  case Fault::Kind::FloatRetry:
  case Fault::Kind::WrongRetry:
    mended = mendComparison(fault);
    break;
  case Fault::Kind::ReadOnlyPayload:
    break;
  }
  return mended && libraryIsUsable ? std::optional(repair) : std::nullopt;
}

std::vector<const Statement *> Repairs::statementsAround(EventId event, unsigned fromLevel) const {
  int call = graph.events[event].call;
  for (; fromLevel > 0 && call >= 0; --fromLevel)
    call = graph.calls[call].parent;
  std::vector<const Statement *> around;
  // An outer call is numbered before those within it.
  for (int index = graph.events[event].statement; index >= 0;
       index = graph.statements[index].parent)
    if (graph.statements[index].call <= call)
      around.push_back(&graph.statements[index]);
  return around;
}

bool Repairs::addRelease(const Fault &fault) {
  if (addOrder(fault.event, /*acquires=*/false))
    return true;
  return llvm::any_of(statementsAround(fault.event, level), [&](const Statement *statement) {
    return !statement->events.contains(*fault.unfenced) &&
           addFence(*statement, Where::Before, fault, {statement->events.first, fault.event});
  });
}

bool Repairs::addAcquire(const Fault &fault) {
  EventId payload = *fault.unfenced;
  std::vector<const Statement *> around = statementsAround(fault.event, level);
  auto fenceAfter = [&](const Statement *statement) {
    return !statement->events.contains(payload) && statement->guardAfter == statement->guard &&
           addFence(*statement, Where::After, fault, {fault.event, statement->events.last});
  };
  // One fence after a wait costs less than one in every try.
  if (int index = fault.waitLoop < 0 ? -1 : graph.loops[fault.waitLoop].statement; index >= 0) {
    const Statement *loop = &graph.statements[index];
    if (isa<WhileStmt, DoStmt, ForStmt, AttributedStmt>(loop->syntax) &&
        llvm::is_contained(around, loop) && fenceAfter(loop))
      return true;
  }
  if (addOrder(fault.event, /*acquires=*/true))
    return true;
  if (llvm::any_of(around, [&](const Statement *statement) {
        return isa<Expr, DeclStmt, GCCAsmStmt>(statement->syntax) &&
               (fault.waitLoop < 0 ? statement == around.front() : true) && fenceAfter(statement);
      }))
    return true;
  return !fault.unjoined && payload > fault.event &&
         llvm::any_of(llvm::reverse(statementsAround(payload, 0)), [&](const Statement *statement) {
           return statement->events.first > fault.event &&
                  addFence(*statement, Where::Before, fault,
                           {fault.event, statement->events.first});
         });
}

/// Whether all threads of a block reach a statement together, wherever its function is called.
bool Repairs::isConvergent(const Statement &statement) const {
  auto isUniform = [&](TermId guard) { return context.diagnosis.uniformGuards.contains(guard); };
  for (const Statement &copy : graph.statements) {
    if (copy.syntax->getBeginLoc() != statement.syntax->getBeginLoc())
      continue;
    if (!isUniform(copy.guard) || llvm::any_of(graph.loops, [&](const Loop &loop) {
          return loop.events.first < copy.events.first && copy.events.last <= loop.events.last &&
                 !llvm::all_of(loop.exits, isUniform);
        }))
      return false;
  }
  // A function's other callers are bound to be convergent only if it has a barrier already.
  const Entry &entry = graph.entries[graph.events[statement.events.first].entry];
  if (statement.call < 0 && entry.kind == Entry::Kind::Kernel)
    return true;
  EventRange body = statement.call < 0 ? entry.events : graph.calls[statement.call].events;
  return llvm::any_of(
      ArrayRef(graph.events).slice(body.first, body.last - body.first), [](const Event &event) {
        return event.kind == Event::Kind::Barrier && event.scope == ThreadScope::Block;
      });
}

bool Repairs::addBarrier(const Fault &fault, Where where) {
  return llvm::any_of(statementsAround(fault.event, level), [&](const Statement *statement) {
    bool allGoOn = where == Where::Before || (statement->guardAfter == statement->guard &&
                                              !isa<ReturnStmt>(statement->syntax));
    return allGoOn && !statement->events.contains(*fault.unjoined) && isConvergent(*statement) &&
           insert(*statement, where, barrierName(fault.barrier).str() + "();");
  });
}

bool Repairs::addFence(const Statement &statement, Where where, const Fault &fault,
                       EventRange between) {
  // Across a barrier the fence is another thread's, and orders only if it is seq_cst.
  bool acrossBarrier =
      llvm::any_of(ArrayRef(graph.events).slice(between.first, between.last - between.first),
                   [](const Event &event) { return event.kind == Event::Kind::Barrier; });
  bool releases = between.last == fault.event;
  std::optional<TokenSpan> span = context.sources.span(*statement.syntax);
  return span &&
         insert(statement, where,
                llvm::formatv("{0}atomic_thread_fence({0}{1}, {0}{2});", library,
                              acrossBarrier ? "seq_cst"
                              : releases    ? "release"
                                            : "acquire",
                              scopeName(fault.scope))) &&
         useLibrary(span->file);
}

bool Repairs::insert(const Statement &statement, Where where, const std::string &code) {
  std::optional<TokenSpan> span = context.sources.span(*statement.syntax);
  if (!span || span->first == 0)
    return false;
  const SourceText &text = *span->text;
  if (text.spelling(span->last) != ";" && text.spelling(span->last + 1) == ";")
    ++span->last;
  // A macro may hold more statements than this one, or only a part of it.
  if (statement.syntax->getEndLoc().isMacroID() && text.spelling(span->last) != ";")
    return false;
  auto add = [&](unsigned offset, const std::string &more) {
    Position at{text.path(), offset};
    if (!repair.edits.empty() && repair.edits.back().at == at)
      repair.edits.back().text += more;
    else
      repair.edits.push_back({at, 0, more});
  };
  std::string gap = lineBeside(*span);
  if (statement.inBraces) {
    if (where == Where::Before)
      add(span->begin(), code + gap);
    else
      add(gap == " " ? span->end() : endWithComment(*span), gap + code);
    return true;
  }
  if (!llvm::is_contained({")", "else", "do"}, text.spelling(span->first - 1)))
    return false;
  add(span->begin(), where == Where::Before ? "{ " + code + " " : "{ ");
  add(span->end(), where == Where::Before ? " }" : " " + code + " }");
  return true;
}

bool Repairs::useLibrary(FileID file) {
  StringRef host = context.files.path(context.facts.includeHost(file));
  repair.needsInclude.push_back(host.str());
  libraryIsUsable &= !host.empty();
  return true;
}

std::optional<Position> Repairs::legacyName(const Event &event) const {
  const auto *call = dyn_cast_if_present<CallExpr>(event.syntax);
  const auto *name = call ? dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
  std::optional<Position> at = name ? context.facts.position(name->getLocation()) : std::nullopt;
  auto site = at ? context.sites.find(*at) : context.sites.end();
  if (site == context.sites.end() || !site->second.cuda || site->second.foreign ||
      context.facts.isPasted(name->getLocation()))
    return std::nullopt;
  // A macro's body serves other expansions too.
  const SourceManager &sources = context.ast.getSourceManager();
  return sources.getFileLoc(name->getLocation()) == sources.getSpellingLoc(name->getLocation())
             ? at
             : std::nullopt;
}

std::optional<Position> Repairs::libraryWord(const Event &event, StringRef typeSuffix) {
  const DeclRefExpr *word = findConstant(event.syntax, typeSuffix);
  return word && word->getLocation().isFileID() ? context.sources.position(word->getLocation())
                                                : std::nullopt;
}

bool Repairs::addOrder(EventId id, bool acquires) {
  const Event &event = graph.events[id];
  std::optional<Position> at = legacyName(event);
  if (at && context.sites.at(*at).verdict() != Refusal::None)
    return false;
  // A compare-exchange may have two orders.
  if (const auto *call = dyn_cast_if_present<CXXMemberCallExpr>(event.syntax);
      call && call->getNumArgs() <= 3)
    at = libraryWord(event, "_order");
  if (!at || level > 0)
    return false;
  repair.calls.push_back({*at, acquires, !acquires, ""});
  return true;
}

bool Repairs::widen(EventId id, ThreadScope scope) {
  const Event &event = graph.events[id];
  std::optional<Position> at = legacyName(event);
  if (!at)
    at = libraryWord(event, "_scope");
  if (at)
    repair.calls.push_back({*at, false, false, scopeName(scope).str()});
  return at.has_value();
}

bool Repairs::widenFences(const Fault &fault) {
  if (llvm::all_of(fault.narrowFences, [&](EventId fence) {
        return context.sources.levelOf(fence, narrowFences) == 0 && widen(fence, fault.scope);
      }))
    return true;
  repair = {};
  // An order on the signal would have the signal's scope, which may be as narrow as the fence.
  return graph.events[fault.event].scope >= fault.scope &&
         (fault.unfenced == fault.before ? addRelease(fault) : addAcquire(fault));
}

bool Repairs::makeAtomic(const Fault &fault) {
  const Event &event = graph.events[fault.event];
  const auto *whole = dyn_cast<Expr>(event.syntax);
  const auto *assignment = event.writes ? dyn_cast<BinaryOperator>(event.syntax) : nullptr;
  const Expr *object = assignment ? assignment->getLHS() : whole;
  if (!object || !object->isLValue() || object->refersToBitField() ||
      !object->getType()->isScalarType() || context.ast.getTypeSize(object->getType()) > 64)
    return false;
  if (event.writes && (!assignment || assignment->getOpcode() != BO_Assign || event.statement < 0 ||
                       graph.statements[event.statement].syntax != assignment))
    return false;
  std::optional<TokenSpan> all = context.sources.span(*whole);
  std::optional<TokenSpan> target = context.sources.span(*object->IgnoreParens());
  if (!all || !target)
    return false;
  std::string call = "load(";
  if (assignment) {
    std::optional<TokenSpan> value = context.sources.span(*assignment->getRHS());
    if (!value)
      return false;
    call = "store(" + value->spelling() + ", ";
  }
  repair.edits.push_back(
      all->replacedBy(llvm::formatv("{0}{1}atomic_ref({2}, {0}{3}).{4}{0}relaxed)", library,
                                    context.ast.getLangOpts().CPlusPlus17 ? "" : "make_",
                                    target->spelling(), scopeName(fault.scope), call)));
  return useLibrary(all->file);
}

bool Repairs::mendComparison(const Fault &fault) {
  const Comparison &comparison = *fault.comparison;
  const auto &test = cast<BinaryOperator>(*comparison.syntax);
  std::optional<TokenSpan> left = context.sources.span(*test.getLHS());
  std::optional<TokenSpan> right = context.sources.span(*test.getRHS());
  if (!left || !right)
    return false;
  QualType type = test.getLHS()->getType();
  if (fault.kind == Fault::Kind::WrongRetry) {
    bool resultIsLeft = graph.terms[comparison.left].op == Op::Read &&
                        graph.terms[comparison.left].value == fault.event;
    if (!comparison.expectedVariable || type->isRealFloatingType() ||
        comparison.left == comparison.right)
      return false;
    repair.edits.push_back(
        (resultIsLeft ? right : left)->replacedBy(comparison.expectedVariable->getName().str()));
    return true;
  }
  // A template's other instantiations may not compare floats.
  if (isa<SubstTemplateTypeParmType>(test.getLHS()->IgnoreImpCasts()->getType()))
    return false;
  StringRef bits =
      context.ast.getTypeSize(type) == 64 ? "__double_as_longlong(" : "__float_as_uint(";
  for (const TokenSpan &side : {*left, *right}) {
    repair.edits.push_back({{side.text->path(), side.begin()}, 0, bits.str()});
    repair.edits.push_back({{side.text->path(), side.end()}, 0, ")"});
  }
  return true;
}

} // namespace fencelint
