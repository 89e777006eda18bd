#include "rewriter/survey/Omissions.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/DeviceCodeSigns.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// A folder with more entries than this is named without being searched to its end.
constexpr size_t mostEntriesSearched = 20'000;
/// Reading a header counts as this many.
constexpr size_t entriesForAHeader = 20;

bool isCudaFile(llvm::StringRef file, size_t &searched) {
  if (file.ends_with_insensitive(".cu") || file.ends_with_insensitive(".cuh"))
    return true;
  if (!isSourceFile(file) || !fs::is_regular_file(file))
    return false;
  searched += entriesForAHeader;
  std::string text = llvm::expectedToOptional(readFile(file)).value_or("");
  return llvm::StringRef(text).contains("__global__") ||
         llvm::StringRef(text).contains("__device__");
}

bool mayHoldCuda(const std::string &place) {
  size_t searched = 0;
  if (!fs::is_directory(place))
    return isCudaFile(place, searched);
  if (path::filename(place) == ".git")
    return false;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(place, failure, /*follow_symlinks=*/false), end;
       entry != end; entry.increment(failure)) {
    ++searched;
    if (llvm::is_contained({".git", "CMakeFiles"}, path::filename(entry->path())))
      entry.no_push();
    else if (isCudaFile(entry->path(), searched) || searched >= mostEntriesSearched)
      return true;
  }
  return false;
}

/// Where a database entry lies under the user's paths, if need be by way of a link; or nothing.
std::string placeUnderPaths(const std::string &file, const Ownership &ownership) {
  if (std::string real = realPath(file); !ownership.rootOf(real).empty())
    return real;
  for (llvm::StringRef folder = path::parent_path(file); !folder.empty();
       folder = path::parent_path(folder)) {
    llvm::StringRef rest = llvm::StringRef(file).drop_front(folder.size());
    if (std::string real = realPath(folder);
        !ownership.rootOf(real).empty() && !rest.contains("/../"))
      return real + rest.str();
  }
  return "";
}

/// Why a listed file under the paths is not in scope.
std::string reasonAgainst(const std::string &place, const Ownership &ownership) {
  if (realPath(place) != place)
    return linkReason.str();
  std::optional<PassedOver> part = ownership.foreignPart(place);
  if (!part)
    return "it is among the system's or the library's headers";
  return part->path == place ? part->reason
                             : "it lies in " + displayPath(part->path) + ", and " + part->reason;
}

std::string compilerReason(const SkippedBranch &branch, SourceFiles &files) {
  unsigned line = files.text(branch.begin.file).lineAndColumn(branch.begin.offset).first;
  return "the branch at line " + std::to_string(line) +
         " depends on the compiler, and Clang skips it";
}

/// Device code in files that were read, but in branches that were not.
void addInactiveCode(const Project &project, llvm::ArrayRef<Unit> units,
                     std::set<std::string> inactive, const DeviceCodeSigns &signs,
                     std::map<std::string, std::string> &reasons) {
  for (const Unit &unit : units) {
    for (const PassResult &scan : llvm::make_second_range(unit.scans)) {
      for (const std::string &file : unit.failed()
                                         ? std::vector(unit.reached.begin(), unit.reached.end())
                                         : scan.filesWithDeviceCode)
        inactive.erase(file);
      for (const SkippedBranch &branch : scan.skippedByClang)
        if (project.pathFilter.contains(branch.begin.file) && signs.bearsOnOrdering(branch))
          reasons.emplace(branch.begin.file, compilerReason(branch, project.files));
    }
  }
  for (const std::string &file : inactive)
    if (project.pathFilter.contains(file) && signs.hasDeviceFunction(file))
      reasons.emplace(file, "all its device code is in branches that are off with these flags");
}

} // namespace

std::vector<PassedOver> listOmissions(const Project &project, llvm::ArrayRef<Unit> units) {
  const PathFilter &pathFilter = project.pathFilter;
  std::set<std::string> examined;
  for (const Unit &unit : units)
    if (unit.isCuda())
      examined.insert(unit.reached.begin(), unit.reached.end());

  std::map<std::string, std::string> reasons;
  for (const auto &[place, reason] : pathFilter.leftOut())
    if (mayHoldCuda(place))
      reasons.emplace(place, reason);
  auto addEntry = [&](const std::string &file, bool isCuda) {
    std::string place = placeUnderPaths(file, pathFilter.ownership());
    if (place.empty() || pathFilter.isExcluded(place))
      return;
    if (realPath(place) != place || !pathFilter.contains(place))
      reasons.emplace(place, reasonAgainst(place, pathFilter.ownership()));
    else if (!isCuda && !examined.contains(place))
      reasons.emplace(place, "its command does not compile it as CUDA");
  };
  for (const CompileCommand &command : project.commands.listed())
    if (command.driver != Driver::Host || !command.otherCompiler.empty())
      addEntry(command.file, command.driver != Driver::Host);
  for (const std::string &file : project.commands.inOtherLanguages())
    addEntry(file, /*isCuda=*/false);

  std::set<std::string> listed;
  for (const CompileCommand &command : project.commands.listed())
    listed.insert(realPath(command.file));
  // A script may compile it, as under CMake's FindCUDA.
  for (const Unit &unit : units)
    if (!project.commands.databasePath().empty() && unit.isCuda() && !unit.isLoneHeader &&
        !unit.failed() && pathFilter.contains(unit.file) && !listed.contains(unit.file))
      reasons.emplace(
          unit.file, "what only its own flags switch on, since the database has no command for it");

  DeviceCodeSigns signs(project);
  for (const std::string &file : pathFilter.files())
    if (!examined.contains(file) && project.files.problem(file).empty() &&
        signs.hasDeviceCode(file) && (project.runner.analysesKernels() || signs.hasAtomics(file)))
      reasons.emplace(file, "its path names another platform, and no CUDA unit includes it");
  addInactiveCode(project, units, examined, signs, reasons);

  std::vector<PassedOver> omissions;
  omissions.reserve(reasons.size());
  for (const auto &[place, reason] : reasons)
    omissions.push_back({place, reason});
  return omissions;
}

} // namespace fencelint
