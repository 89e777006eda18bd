// What is known of each legacy name in the text, and why one may not be rewritten.

#pragma once

#include "checks/core/Finding.h"
#include "checks/source/SourceText.h"

#include <map>
#include <optional>

namespace fencelint::edit {

/// Why a legacy name is left as it is. Where several apply, the first is reported.
enum class Refusal : unsigned {
  None,
  Unparsed,
  Pasted,
  Stringified,
  Unevaluated,
  Overloaded,
  Unsupported,
  NotCalled,
  TemplateArguments,
  SplitCall,
  ConvertedPointer,
  OldDialect,
  ProjectMacro,
  NameIsMacro,
  NameIsParameter,
  OverloadedElsewhere,
  NameTaken,
  IncludeOutOfReach,
  Unseen,
  NeverInstantiated,
  NeverExpanded,
  Inactive,
  InString,
};

/// How a call's pointer argument becomes the object it points to. Numbers index the file's tokens.
struct Operand {
  enum class Form : unsigned {
    Object,        ///< `&x` becomes `x`.
    Subscript,     ///< `p + i` becomes `p[i]`.
    Star,          ///< `p` becomes `*p`.
    Parenthesised, ///< Anything becomes `*(anything)`.
  };

  Form form = Form::Parenthesised;
  unsigned first = 0; ///< `[first, last]` is the text that stays.
  unsigned last = 0;
  unsigned indexFirst = 0; ///< Likewise, a subscript's index.
  unsigned indexLast = 0;

  bool operator==(const Operand &) const = default;
};

/// Where the parts of a call stand in its file's tokens.
struct CallShape {
  unsigned begin = 0; ///< The qualifier, or else the name.
  unsigned name = 0;
  unsigned comma = 0; ///< The one after the pointer; unused in a fence.
  unsigned close = 0;
  Operand operand;
};

/// All that is known of one legacy name in the text. Each instantiation, macro expansion,
/// configuration and translation unit that sees the name adds its view with `merge`.
struct Site {
  std::string name;
  bool cuda = false;      ///< A view resolved it to CUDA's function.
  bool foreign = false;   ///< A view resolved it to something else.
  bool dependent = false; ///< A template names it, and its instantiations decide what it is.
  /// The host runs it too, or its unit has a function of this name that is not CUDA's.
  bool mayDifferOnHost = false;
  bool hidden = false; ///< A nearer `scoped` hides the library's namespace.
  bool beforeCxx17 = false;
  bool asFunction = false;   ///< To be spelled without `atomic_ref`. No view sets this.
  bool includeFirst = false; ///< One of the file's own includes leaves a bracket open.
  Refusal refusal = Refusal::None;
  std::optional<CallShape> call;
  std::vector<std::string> includeIn; ///< Sorted.

  /// The order of merging does not change the outcome.
  void merge(const Site &view);
  void refuse(Refusal reason);

  bool isForeign() const { return foreign && !cuda; }
  /// `None` if the call can be rewritten.
  Refusal verdict() const;
};

using Sites = std::map<Position, Site>;

} // namespace fencelint::edit
