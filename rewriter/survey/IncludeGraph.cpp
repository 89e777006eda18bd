#include "rewriter/survey/IncludeGraph.h"

#include "rewriter/support/Files.h"

#include "llvm/Support/Path.h"

#include <set>

namespace fencelint {

namespace path = llvm::sys::path;

IncludeGraph::IncludeGraph(llvm::ArrayRef<std::string> files, SourceFiles &texts) {
  for (const std::string &file : files) {
    const source::SourceText &text = texts.text(file);
    for (const source::Directive &directive : text.directives())
      if (llvm::StringRef name = text.includedName(directive); !name.empty())
        byFileName[path::filename(name)].push_back({file, name});
  }
}

bool IncludeGraph::Include::mayMean(llvm::StringRef file) const {
  return file.ends_with(("/" + name).str()) ||
         file == realPath(absolutePath(name, path::parent_path(includer)));
}

std::vector<IncludeGraph::Files> IncludeGraph::includersByDistance(Files files) const {
  std::vector<Files> levels;
  std::set<llvm::StringRef> seen(files.begin(), files.end());
  for (;;) {
    Files includers;
    for (llvm::StringRef file : files)
      for (const Include &include : byFileName.lookup(path::filename(file)))
        if (!seen.contains(include.includer) && include.mayMean(file))
          includers.push_back(*seen.insert(include.includer).first);
    if (includers.empty())
      return levels;
    files = levels.emplace_back(std::move(includers));
  }
}

} // namespace fencelint
