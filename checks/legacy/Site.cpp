#include "checks/legacy/Site.h"

#include "checks/legacy/Operations.h"
#include "checks/legacy/Spelling.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {

llvm::StringRef explain(Refusal refusal) {
  switch (refusal) {
  case Refusal::None:
    return "";
  case Refusal::Unparsed:
    return "its file, or a file that includes it, does not parse";
  case Refusal::Pasted:
    return "the name is formed by token pasting";
  case Refusal::Stringified:
    return "a macro also turns the call into a string, which would change";
  case Refusal::Unevaluated:
    return "a template tests whether the call is valid, and the answer could change";
  case Refusal::Overloaded:
    return "its instantiations, expansions or configurations disagree: some call a function that "
           "is not CUDA's";
  case Refusal::Unsupported:
    return "one of the architectures that it is compiled for lacks the operation";
  case Refusal::NotCalled:
    return "the function is named here but not called directly";
  case Refusal::TemplateArguments:
    return "the call has explicit template arguments";
  case Refusal::SplitCall:
    return "a macro, a pack or a directive separates the name from its arguments";
  case Refusal::ConvertedPointer:
    return "the first argument is converted to the pointer type";
  case Refusal::OldDialect:
    return "it is compiled as C++03, which the library does not support";
  case Refusal::ProjectMacro:
    return "the project defines this name as a macro, which another configuration may rely on";
  case Refusal::NameIsMacro:
    return "a name in the replacement is defined as a macro";
  case Refusal::NameIsParameter:
    return "a name in the replacement, such as its scope, is a parameter of this macro";
  case Refusal::NameTaken:
    return "the project's own global 'scoped' would clash with the library";
  case Refusal::IncludeOutOfReach:
    return "the file is included inside a declaration, from a file that may not be edited";
  case Refusal::Unseen:
    return "it is expanded in code that is not analysed, such as a system header";
  case Refusal::NeverInstantiated:
    return "the template is never instantiated, so the function it calls is unknown";
  case Refusal::NeverExpanded:
    return "the macro is never expanded, so the function it calls is unknown";
  case Refusal::Inactive:
    return "it is in an inactive branch, or in an argument that a macro drops";
  case Refusal::InString:
    return "it is in a string for run-time compilation";
  }
  llvm_unreachable("unknown refusal");
}

void Site::refuse(Refusal reason) {
  if (reason != Refusal::None && (refusal == Refusal::None || reason < refusal))
    refusal = reason;
}

void Site::merge(const Site &view) {
  if (name.empty() || view.name < name)
    name = view.name;
  cuda |= view.cuda;
  foreign |= view.foreign;
  dependent |= view.dependent;
  hidden |= view.hidden;
  beforeCxx17 |= view.beforeCxx17;
  includeFirst |= view.includeFirst;
  refuse(view.refusal);

  llvm::append_range(includeIn, view.includeIn);
  llvm::sort(includeIn);
  includeIn.erase(llvm::unique(includeIn), includeIn.end());

  if (!call || !view.call) {
    call = call ? call : view.call;
  } else if (call->begin != view.call->begin || call->comma != view.call->comma) {
    refuse(Refusal::SplitCall);
  } else if (call->operand != view.call->operand) {
    call->operand = {Operand::Form::Parenthesised, call->name + 2, call->comma - 1};
  }
}

Refusal Site::verdict() const {
  Site result{.refusal = refusal};
  if (cuda && foreign)
    result.refuse(Refusal::Overloaded);
  if (!cuda && refusal == Refusal::None)
    return dependent ? Refusal::NeverInstantiated : Refusal::Unseen;
  return result.refusal;
}

Finding describe(const SourceText &text, unsigned offset, const Site &site) {
  const Operation &operation = *findOperation(site.name);
  Finding finding{operation.check().str(),
                  {text.path(), offset},
                  llvm::formatv("'{0}' leaves its order ({1}) and scope ({2}) implicit",
                                operation.name, operation.order, operation.scope)};
  if (Refusal refusal = site.verdict(); refusal != Refusal::None) {
    finding.message += ("; not rewritten: " + explain(refusal)).str();
    return finding;
  }
  finding.edits = spellReplacement(text, operation, site);
  finding.needsInclude = site.includeIn;
  finding.includeFirst = site.includeFirst;
  return finding;
}

} // namespace fencelint
