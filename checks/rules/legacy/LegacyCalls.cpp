#include "checks/rules/legacy/LegacyCalls.h"

#include "checks/edit/Spelling.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::legacy {

llvm::StringRef explain(edit::Refusal refusal) {
  switch (refusal) {
  case edit::Refusal::None:
    return "";
  case edit::Refusal::Unparsed:
    return "its file, or a file that includes it, does not parse";
  case edit::Refusal::Pasted:
    return "the name is formed by token pasting";
  case edit::Refusal::Stringified:
    return "a macro also turns the call into a string, which would change";
  case edit::Refusal::Unevaluated:
    return "a template tests whether the call is valid, and the answer could change";
  case edit::Refusal::Overloaded:
    return "its instantiations, expansions or configurations disagree: some call a function that "
           "is not CUDA's";
  case edit::Refusal::Unsupported:
    return "one of the architectures that it is compiled for lacks the operation";
  case edit::Refusal::NotCalled:
    return "the function is named here but not called directly";
  case edit::Refusal::TemplateArguments:
    return "the call has explicit template arguments";
  case edit::Refusal::SplitCall:
    return "a macro, a pack or a directive separates the name from its arguments";
  case edit::Refusal::ConvertedPointer:
    return "the first argument is converted to the pointer type";
  case edit::Refusal::OldDialect:
    return "it is compiled as C++03, which the library does not support";
  case edit::Refusal::ProjectMacro:
    return "the project defines this name as a macro, which another configuration may rely on";
  case edit::Refusal::NameIsMacro:
    return "a name in the replacement is defined as a macro";
  case edit::Refusal::NameIsParameter:
    return "a name in the replacement, such as its scope, is a parameter of this macro";
  case edit::Refusal::OverloadedElsewhere:
    return "another configuration may call the project's own function of this name here";
  case edit::Refusal::NameTaken:
    return "the project's own global 'scoped' would clash with the library";
  case edit::Refusal::IncludeOutOfReach:
    return "the file is included inside a declaration, from a file that may not be edited";
  case edit::Refusal::Unseen:
    return "it is expanded in code that is not analysed, such as a system header";
  case edit::Refusal::NeverInstantiated:
    return "the template is never instantiated, so the function it calls is unknown";
  case edit::Refusal::NeverExpanded:
    return "the macro is never expanded, so the function it calls is unknown";
  case edit::Refusal::Inactive:
    return "it is in an inactive branch, or in an argument that a macro drops";
  case edit::Refusal::InString:
    return "it is in a string for run-time compilation";
  }
  llvm_unreachable("unknown refusal");
}

Finding describe(const source::SourceText &text, unsigned offset, const edit::Site &site) {
  const cuda::Operation &operation = *cuda::findOperation(site.name);
  Finding finding{operation.check().str(),
                  {text.path(), offset},
                  llvm::formatv("'{0}' leaves its order ({1}) and scope ({2}) implicit",
                                operation.name, orderName(operation.order),
                                scopeName(operation.scope))};
  if (edit::Refusal refusal = site.verdict(); refusal != edit::Refusal::None) {
    finding.message += ("; not rewritten: " + explain(refusal)).str();
    return finding;
  }
  finding.edits = edit::spellReplacement(text, operation, site);
  finding.needsInclude = site.includeIn;
  finding.includeFirst = site.includeFirst;
  return finding;
}

} // namespace fencelint::legacy
