#include "checks/edit/EventLocator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::edit {
namespace {

using namespace clang;

bool holdsLiteral(const Stmt *syntax) {
  return syntax && (isa<IntegerLiteral, CXXBoolLiteralExpr>(syntax) ||
                    llvm::any_of(syntax->children(), holdsLiteral));
}

} // namespace

EventLocator::EventLocator(const EventGraph &graph, ASTContext &ast, source::UserFiles &files)
    : graph(graph), ast(ast), files(files) {
  for (auto [id, event] : llvm::enumerate(graph.events))
    if (event.syntax && (event.kind == Event::Kind::Access || event.kind == Event::Kind::Fence))
      copies[event.syntax->getBeginLoc()].push_back(id);
}

bool EventLocator::isUsers(EventId event) {
  const Stmt *syntax = graph.events[event].syntax;
  if (syntax && files.holds(syntax->getBeginLoc()))
    return true;
  int call = graph.events[event].call;
  while (call >= 0 &&
         !(graph.calls[call].syntax && files.holds(graph.calls[call].syntax->getBeginLoc())))
    call = graph.calls[call].parent;
  if (!syntax || call < 0)
    return false;
  const InlinedCall &wrapper = graph.calls[call];
  return llvm::all_of(llvm::seq(wrapper.events.first, wrapper.events.last), [&](EventId id) {
    const Event &other = graph.events[id];
    Term address = graph.terms[other.address];
    return id == event || (other.reads && address.op == Op::Variable &&
                           graph.symbols[address.value].kind == Symbol::Kind::Constant);
  });
}

/// The event's own place, then that of each call around it. A destructor's call has none.
std::vector<SourceLocation> EventLocator::chain(EventId id) const {
  auto begin = [](const Stmt *syntax) { return syntax ? syntax->getBeginLoc() : SourceLocation(); };
  std::vector<SourceLocation> places{begin(graph.events[id].syntax)};
  for (int call = graph.events[id].call; call >= 0; call = graph.calls[call].parent)
    places.push_back(begin(graph.calls[call].syntax));
  return places;
}

std::optional<Position> EventLocator::position(SourceLocation location) {
  const SourceManager &sources = ast.getSourceManager();
  auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  StringRef path = files.path(file);
  return path.empty() ? std::nullopt : std::optional(Position{path.str(), offset});
}

std::optional<Position> EventLocator::position(EventId event, unsigned level) {
  std::vector<SourceLocation> places = chain(event);
  for (SourceLocation place : llvm::drop_begin(places, level))
    if (std::optional<Position> at = position(place))
      return at;
  return position(places.front());
}

EventLocator::Trail EventLocator::trail(EventId access, EventId other) {
  Trail trail;
  auto add = [&](const Stmt *syntax) {
    if (std::optional<Position> at = syntax ? position(syntax->getBeginLoc()) : std::nullopt) {
      trail.places.push_back(std::move(*at));
      trail.expansions.push_back(syntax->getBeginLoc());
    }
  };
  add(graph.events[access].syntax);
  for (int call = graph.events[access].call; call >= 0 && !graph.calls[call].events.contains(other);
       call = graph.calls[call].parent)
    add(graph.calls[call].syntax);
  return trail;
}

bool EventLocator::isInGeneralWrapper(EventId id) {
  const Event &event = graph.events[id];
  if (event.call < 0)
    return false;
  const InlinedCall &call = graph.calls[event.call];
  std::optional<Position> inside = position(id, 0);
  std::optional<Position> outside = position(id, 1);
  return call.events.last - call.events.first == 1 && !call.callee->isCXXInstanceMember() &&
         !(event.writes && holdsLiteral(event.syntax)) && inside && outside &&
         inside->file != outside->file;
}

unsigned EventLocator::levelOf(EventId event, const std::set<EventId> &guilty) {
  std::vector<SourceLocation> own = chain(event);
  unsigned level = isInGeneralWrapper(event) ? 1 : 0;
  for (EventId copy : copies[own.front()]) {
    const Event &other = graph.events[copy];
    if (guilty.contains(copy) || other.reads != graph.events[event].reads ||
        other.writes != graph.events[event].writes)
      continue;
    std::vector<SourceLocation> theirs = chain(copy);
    auto parting = std::ranges::mismatch(own, theirs).in1;
    // Another instantiation of the very same calls cannot be spared.
    // Nor can a caller that is all one macro, as the kernels of a generated file are.
    if (parting != own.end() && parting->isValid() &&
        !(parting + 1 == own.end() && parting->isMacroID() &&
          graph.entries[graph.events[event].entry].function->getLocation().isMacroID()))
      level = std::max<unsigned>(level, parting - own.begin());
  }
  return level;
}

std::optional<TokenSpan> EventLocator::span(const Stmt &syntax) {
  const SourceManager &sources = ast.getSourceManager();
  if (sources.isMacroArgExpansion(syntax.getBeginLoc()))
    return std::nullopt;
  CharSourceRange range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(syntax.getSourceRange()), sources, ast.getLangOpts());
  if (range.isInvalid())
    return std::nullopt;
  auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  if (files.path(file).empty())
    return std::nullopt;
  const source::SourceText &text = files.text(file);
  return TokenSpan{file, &text, text.tokenAt(begin),
                   text.tokenAt(sources.getFileOffset(range.getEnd()) - 1)};
}

} // namespace fencelint::edit
