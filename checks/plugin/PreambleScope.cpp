#include "checks/plugin/PreambleScope.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::plugin {
namespace {

using namespace clang;

/// In the order of inclusion. Each system header is stepped over with all that it includes.
std::vector<FileID> userFilesOfPreamble(const SourceManager &sources, source::UserFiles &files) {
  std::vector<FileID> found;
  for (long index = long{sources.loaded_sloc_entry_size()} - 1; index >= 0; --index) {
    const SrcMgr::SLocEntry &entry = sources.getLoadedSLocEntry(index);
    if (!entry.isFile())
      continue;
    FileID file = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
    if (SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      index -= std::max(sources.getNumCreatedFIDsForFileID(file), 1U) - 1;
    else if (!files.path(file).empty())
      found.push_back(file);
  }
  return found;
}

/// A template's parameters, pattern and instantiations are reached through the template.
bool isTopLevel(const Decl *declaration) {
  if (!declaration->getLexicalDeclContext()->isTranslationUnit() ||
      declaration->isTemplateParameter() || declaration->getDescribedTemplate())
    return false;
  if (const auto *function = dyn_cast<FunctionDecl>(declaration))
    return !function->isTemplateInstantiation();
  const auto *record = dyn_cast<CXXRecordDecl>(declaration);
  return !record || record->getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
}

} // namespace

PreambleScope::PreambleScope(ASTContext &ast, source::UserFiles &files)
    : ast(ast), original(ast.getTraversalScope()) {
  const SourceManager &sources = ast.getSourceManager();
  SmallVector<Decl *> scope;
  for (FileID file : userFilesOfPreamble(sources, files))
    ast.getExternalSource()->FindFileRegionDecls(file, 0, sources.getFileIDSize(file), scope);
  llvm::erase_if(scope, std::not_fn(isTopLevel));
  for (Decl *declaration : ast.getTranslationUnitDecl()->noload_decls())
    if (!declaration->isFromASTFile() && files.holds(declaration->getLocation()))
      scope.push_back(declaration);
  ast.setTraversalScope({scope.begin(), scope.end()});
}

PreambleScope::~PreambleScope() { ast.setTraversalScope(original); }

} // namespace fencelint::plugin
