#include "checks/edit/NameClashes.h"

#include "checks/source/UserFiles.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::edit {
namespace {

using namespace clang;

bool isLibraryName(StringRef name) {
  static constexpr StringRef names[] = {
      "block",     "cluster", "device",  "system",     "relaxed",         "acquire",
      "release",   "acq_rel", "seq_cst", "atomic_ref", "make_atomic_ref", "atomic_thread_fence",
      "atomic_cas"};
  return llvm::is_contained(names, name);
}

/// The words of a replacement that a parenthesis follows.
SmallVector<std::string> calledWords(const cuda::Operation &operation) {
  if (operation.needsFunction())
    return {operation.function()};
  return {"atomic_ref", "make_atomic_ref", operation.replacement.str()};
}

/// Whether a project's own `namespace scoped` declares a name that the library declares too.
bool redeclaresLibraryName(const NamespaceDecl &space) {
  const SourceManager &sources = space.getASTContext().getSourceManager();
  OptionalFileEntryRef file =
      sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(space.getLocation())));
  if (file && source::isLibraryFile(sources.getFileManager().getCanonicalName(*file)))
    return false;
  return llvm::any_of(space.decls(), [](const Decl *member) {
    const auto *named = dyn_cast<NamedDecl>(member);
    return named && named->getIdentifier() && isLibraryName(named->getName());
  });
}

} // namespace

void NameClashes::note(const Decl &declaration) {
  if (const auto *directive = dyn_cast<UsingDirectiveDecl>(&declaration))
    usedNamespaces.insert(directive->getNominatedNamespace()->getPrimaryContext());
  const auto *named = dyn_cast<NamedDecl>(&declaration);
  if (!named || !named->getIdentifier() || named->getName() != "scoped")
    return;

  const DeclContext *context = named->getDeclContext()->getRedeclContext();
  if (context->isTranslationUnit() && !named->isTemplateParameter() && !isa<ParmVarDecl>(named)) {
    const auto *space = dyn_cast<NamespaceDecl>(named);
    taken |= !space || redeclaresLibraryName(*space);
    return;
  }
  // A name before `::` is looked up among types and namespaces only.
  if (isa<ValueDecl, FunctionTemplateDecl, VarTemplateDecl>(named))
    return;
  for (const NamespaceDecl *space; (space = dyn_cast<NamespaceDecl>(context)) &&
                                   (space->isInline() || space->isAnonymousNamespace());) {
    context = context->getParent()->getRedeclContext();
  }
  rivalContexts.push_back(context->getPrimaryContext());
}

bool NameClashes::isHiddenIn(const DeclContext &context) const {
  return llvm::any_of(rivalContexts, [&](const DeclContext *rival) {
    if (usedNamespaces.contains(rival))
      return true;
    const auto *rivalClass = dyn_cast<CXXRecordDecl>(rival);
    for (const DeclContext *around = &context; around; around = around->getLookupParent()) {
      const auto *record = dyn_cast<CXXRecordDecl>(around);
      if (around->getPrimaryContext() == rival ||
          (record && rivalClass && record->isDerivedFrom(rivalClass)))
        return true;
    }
    return false;
  });
}

bool replacementMeetsMacro(const cuda::Operation &operation,
                           llvm::function_ref<bool(StringRef, bool)> captures) {
  for (StringRef word :
       {StringRef("scoped"), orderName(operation.order), scopeName(operation.scope)})
    if (captures(word, /*isCalled=*/false))
      return true;
  return llvm::any_of(calledWords(operation),
                      [&](StringRef word) { return captures(word, /*isCalled=*/true); });
}

bool replacementMeetsParameter(const cuda::Operation &operation, const source::SourceText &text,
                               size_t token) {
  int directive = text.tokens()[token].directive;
  if (directive < 0)
    return false;
  size_t macro = text.directives()[directive].first + 2;
  size_t close = text.gapAfter(macro).empty() ? text.closingParenthesis(macro + 1).value_or(0) : 0;
  SmallVector<std::string> words = calledWords(operation);
  words.append({"scoped", orderName(operation.order).str(), scopeName(operation.scope).str()});
  for (size_t parameter = macro + 2; parameter < close; ++parameter)
    if (llvm::is_contained(words, text.spelling(parameter)))
      return true;
  return false;
}

} // namespace fencelint::edit
