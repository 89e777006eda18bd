// Maps events back to the text that they came from.

#pragma once

#include "checks/edit/TokenFacts.h"
#include "checks/ir/EventGraph.h"

#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::edit {

/// The tokens `[first, last]` of a user's file.
struct TokenSpan {
  clang::FileID file;
  const source::SourceText *text;
  size_t first;
  size_t last;

  unsigned begin() const { return text->tokens()[first].begin; }
  unsigned end() const { return text->tokens()[last].end; }
  std::string spelling() const { return text->bytes().slice(begin(), end()).str(); }
  Edit replacedBy(std::string replacement) const {
    return {{text->path(), begin()}, end() - begin(), std::move(replacement)};
  }
};

/// Finds a graph's events in the user's text.
class EventLocator {
public:
  EventLocator(const EventGraph &graph, clang::ASTContext &ast, source::UserFiles &files);

  /// Whether an event is written in the user's own code, or is all that a call into a library does.
  bool isUsers(EventId event);

  /// Where an event shows, `level` calls out from its own line, or further if that is a library's.
  std::optional<Position> position(EventId event, unsigned level = 0);
  std::optional<Position> position(clang::SourceLocation location);

  struct Trail {
    std::vector<Position> places;
    std::vector<clang::SourceLocation> expansions; ///< These differ within one macro too.
  };
  /// Where an access is written, and each call around it that does not also hold `other`.
  Trail trail(EventId access, EventId other);

  /// How many calls out from an event a change must go, so as to spare the callers of a helper
  /// whose own copies of the event are not among `guilty`.
  unsigned levelOf(EventId event, const std::set<EventId> &guilty);

  /// A header's function that does one operation on whatever it is given has callers out of sight.
  bool isInGeneralWrapper(EventId event);

  /// Nothing if the syntax is only part of a macro's expansion.
  std::optional<TokenSpan> span(const clang::Stmt &syntax);

private:
  std::vector<clang::SourceLocation> chain(EventId event) const;

  const EventGraph &graph;
  clang::ASTContext &ast;
  source::UserFiles &files;
  std::map<clang::SourceLocation, std::vector<EventId>> copies;
};

} // namespace fencelint::edit
