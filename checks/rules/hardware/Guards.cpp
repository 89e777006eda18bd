#include "checks/rules/hardware/Guards.h"

#include "checks/cuda/Operations.h"
#include "checks/source/Conditionals.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::hardware {
namespace {

using namespace clang;

constexpr StringRef architectureMacro = "__CUDA_ARCH__";

/// libcu++'s macros that keep one of their arguments.
bool dispatches(StringRef macro) {
  return macro.starts_with("NV_IF_") || macro == "NV_DISPATCH_TARGET";
}

/// Libraries pass the architecture on under such names as CUB_PTX_ARCH.
bool namesArchitecture(StringRef name) {
  return dispatches(name) || (name.contains("_ARCH") && name != "__CUDA_ARCH_LIST__");
}

std::optional<bool> compare(unsigned left, StringRef relation, unsigned right) {
  return llvm::StringSwitch<std::optional<bool>>(relation)
      .Case("<", left < right)
      .Case("<=", left <= right)
      .Case(">", left > right)
      .Case(">=", left >= right)
      .Case("==", left == right)
      .Case("!=", left != right)
      .Default(std::nullopt);
}

} // namespace

Guards::Guards(Preprocessor &preprocessor, source::UserFiles &files, unsigned parsed,
               unsigned other)
    : preprocessor(preprocessor), parsed(parsed), other(other) {
  addUserFiles(files);
  // A macro that is defined under a guard makes guards of the tests on it.
  for (size_t known = SIZE_MAX;
       std::exchange(known, varyingMacros.size()) != varyingMacros.size();) {
    for (File &file : llvm::make_second_range(userFiles))
      findGuardedRanges(file);
    for (const auto &[id, file] : userFiles)
      findVaryingMacros(id, *file.text);
  }
  for (const auto &[id, file] : userFiles) {
    dependsOnArchitecture |= !file.guarded.empty();
    readCode(id, *file.text);
  }
}

void Guards::addUserFiles(source::UserFiles &files) {
  const SourceManager &sources = preprocessor.getSourceManager();
  auto add = [&](const SrcMgr::SLocEntry &entry) {
    if (!entry.isFile())
      return;
    FileID id = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
    if (!files.path(id).empty() && !cuda::declaresLegacyOperations(files.path(id)))
      userFiles[id] = {&files.text(id)};
  };
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index)
    add(sources.getLocalSLocEntry(index));
  for (unsigned index = 0; index < sources.loaded_sloc_entry_size(); ++index)
    add(sources.getLoadedSLocEntry(index));
}

/// A guard runs from the first test that varies to the `#endif`.
void Guards::findGuardedRanges(File &file) const {
  const source::SourceText &text = *file.text;
  file.guarded.clear();
  for (const source::Conditional &conditional : source::findConditionals(text)) {
    const auto *branch = llvm::find_if(conditional.branches, [&](const source::Directive *test) {
      return text.keyword(*test) != "else" && varies(text, test->first + 2, test->last);
    });
    if (branch != conditional.branches.end() && conditional.end)
      file.guarded.emplace_back((*branch)->end, conditional.end->end);
  }
}

void Guards::findVaryingMacros(FileID id, const source::SourceText &text) {
  for (const source::Directive &directive : text.directives())
    if (llvm::is_contained({"define", "undef"}, text.keyword(directive)) &&
        (cover(id, directive.end) || varies(text, directive.first + 3, directive.last)))
      varyingMacros.insert(text.spelling(directive.first + 2));
}

void Guards::readCode(FileID id, const source::SourceText &text) {
  for (auto [index, token] : llvm::enumerate(text.tokens())) {
    if (index == 0 || token.kind != source::TextToken::Kind::Identifier)
      continue;
    StringRef name = text.spelling(index);
    if (token.directive < 0 &&
        (namesArchitecture(name) || (varyingMacros.contains(name) && !cuda::findOperation(name))))
      dependsOnArchitecture = true;
    const source::TextToken &before = text.tokens()[index - 1];
    if (cuda::findOperation(name) && before.kind == source::TextToken::Kind::Identifier &&
        before.directive == token.directive &&
        !llvm::is_contained({"return", "else", "do"}, text.spelling(index - 1)) &&
        cover(id, token.begin))
      declared.insert(name);
  }
}

bool Guards::varies(const source::SourceText &text, size_t first, size_t last) const {
  for (size_t token = first; token < last; ++token) {
    if (text.tokens()[token].kind != source::TextToken::Kind::Identifier)
      continue;
    StringRef name = text.spelling(token);
    if (name == architectureMacro
            ? testVaries(text, token, last)
            : varyingMacros.contains(name) || namesArchitecture(name) || libraryMayVary(name))
      return true;
  }
  return false;
}

/// Knows `defined(__CUDA_ARCH__)` and `__CUDA_ARCH__ >= 700`, with their kin.
bool Guards::testVaries(const source::SourceText &text, size_t token, size_t last) const {
  StringRef before = text.spelling(token - 1);
  if (llvm::is_contained({"defined", "ifdef", "ifndef"}, before) ||
      (before == "(" && text.spelling(token - 2) == "defined"))
    return parsed == 0;
  unsigned bound = 0;
  if (!llvm::is_contained({"if", "elif", "(", "&&", "||"}, before) || token + 3 > last ||
      text.spelling(token + 2).getAsInteger(10, bound) ||
      (token + 3 < last && !llvm::is_contained({")", "&&", "||"}, text.spelling(token + 3))))
    return true;
  std::optional<bool> here = compare(parsed, text.spelling(token + 1), bound);
  return !here || here != compare(other, text.spelling(token + 1), bound);
}

/// Whether a macro comes from a library's header that looks at the architecture.
bool Guards::libraryMayVary(StringRef macro) const {
  if (macro.starts_with("__"))
    return false;
  const MacroInfo *definition = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(macro));
  const SourceManager &sources = preprocessor.getSourceManager();
  FileID file = definition ? sources.getFileID(definition->getDefinitionLoc()) : FileID();
  return file.isValid() && !userFiles.contains(file) && sources.getFileEntryRefForID(file) &&
         sources.getBufferData(file).contains("_ARCH");
}

bool Guards::cover(FileID file, unsigned offset) const {
  if (auto known = userFiles.find(file); known != userFiles.end())
    for (auto [begin, end] : known->second.guarded)
      if (begin <= offset && offset < end)
        return true;
  SourceLocation include = preprocessor.getSourceManager().getIncludeLoc(file);
  return include.isValid() && cover(include);
}

bool Guards::cover(SourceLocation location) const {
  const SourceManager &sources = preprocessor.getSourceManager();
  for (; location.isMacroID(); location = sources.getImmediateExpansionRange(location).getBegin())
    if (cover(sources.getImmediateSpellingLoc(location)) ||
        dispatches(preprocessor.getImmediateMacroName(location)))
      return true;
  auto [file, offset] = sources.getDecomposedLoc(location);
  return cover(file, offset);
}

} // namespace fencelint::hardware
