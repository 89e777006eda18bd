#include "rewriter/report/Baseline.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/JsonDepth.h"
#include "rewriter/support/Roots.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace json = llvm::json;
using llvm::sys::path::parent_path;

constexpr llvm::StringLiteral versionKey = "fencelint-baseline";
constexpr int64_t formatVersion = 1;

std::string folderOf(llvm::StringRef file) { return realPath(parent_path(absolutePath(file))); }

/// A baseline that lies among the checked files moves with them, whatever is around.
std::string rootFor(llvm::StringRef file, llvm::ArrayRef<std::string> paths) {
  std::vector<std::string> all = paths;
  all.push_back(folderOf(file));
  std::string together = innermostFolder(all);
  return isWithin(together, commonRoot(paths)) ? together : checkoutRoot(paths);
}

std::optional<json::Object> parseLine(llvm::StringRef line) {
  if (nestsTooDeeply(line))
    return std::nullopt;
  std::optional<json::Value> value = llvm::expectedToOptional(json::parse(line));
  if (!value || !value->getAsObject())
    return std::nullopt;
  return std::move(*value->getAsObject());
}

/// Returns what is wrong with the line, if anything.
std::string readLine(llvm::StringRef line, std::optional<std::string> &root,
                     Baseline::Entries &entries) {
  if (line.starts_with("<<<<<<<"))
    return "an unresolved merge; keep the lines of both sides, then write the baseline again";
  std::optional<json::Object> object = parseLine(line);
  if (std::optional<int64_t> version = object ? object->getInteger(versionKey) : std::nullopt) {
    root = object->getString("root").value_or(".");
    return *version == formatVersion
               ? ""
               : "format version " + std::to_string(*version) + " needs another fencelint";
  }
  if (!root)
    return "not a fencelint baseline in UTF-8";
  if (!object || !object->getString("file") || !object->getString("check") ||
      !object->getString("code"))
    return "not an entry with a file, a check and code";
  auto field = [&](llvm::StringRef name) { return object->getString(name).value_or("").str(); };
  std::optional<Lacks> lacks;
  if (const json::Value *value = object->get("lacks")) {
    std::vector<std::string> list;
    if (json::Path::Root path; !json::fromJSON(*value, list, path))
      return R"("lacks" is not a list of strings)";
    lacks.emplace(list.begin(), list.end());
  }
  entries.emplace(Identity{field("file"), field("check"), field("function"), field("code"),
                           object->getBoolean("strict").value_or(false)},
                  std::move(lacks));
  return "";
}

} // namespace

llvm::Expected<Baseline> Baseline::read(llvm::StringRef file, llvm::ArrayRef<std::string> paths) {
  llvm::Expected<std::string> bytes = readFile(file);
  if (!bytes)
    return bytes.takeError();
  llvm::StringRef text = *bytes;
  text.consume_front(byteOrderMark);

  Baseline baseline;
  std::optional<std::string> root;
  size_t number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.trim().empty())
      continue;
    if (std::string problem = readLine(line, root, baseline.entries); !problem.empty())
      return llvm::createFileError(file, number, llvm::createStringError(problem));
  }
  if (!root)
    return llvm::createFileError(file, llvm::createStringError("empty; see --write-baseline"));

  // A baseline that is kept elsewhere has not moved with this checkout.
  baseline.root = realPath(absolutePath(*root, folderOf(file)));
  if (llvm::none_of(paths, [&](llvm::StringRef path) {
        return isWithin(path, baseline.root) || isWithin(baseline.root, path);
      }))
    baseline.root = rootFor(file, paths);
  return baseline;
}

llvm::Expected<Baseline> Baseline::readOrStart(llvm::StringRef file,
                                               llvm::ArrayRef<std::string> paths) {
  uint64_t size = 0;
  if (llvm::sys::fs::exists(file) &&
      (!llvm::sys::fs::is_regular_file(file) || llvm::sys::fs::file_size(file, size) || size != 0))
    return read(file, paths);
  return Baseline{.root = rootFor(file, paths)};
}

llvm::Error Baseline::write(llvm::StringRef file) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{" << json::Value(versionKey) << ": " << formatVersion
      << ", \"root\": " << json::Value(unicode(relativePath(root, folderOf(file)))) << "}\n";
  for (const auto &[entry, lacks] :
       std::multiset<Entries::value_type>(entries.begin(), entries.end())) {
    out << "{\"file\": " << json::Value(entry.file) << ", \"check\": " << json::Value(entry.check);
    if (!entry.function.empty())
      out << ", \"function\": " << json::Value(entry.function);
    out << ", \"code\": " << json::Value(entry.code);
    if (lacks)
      out << ", \"lacks\": " << json::Value(json::Array(*lacks));
    out << (entry.isStrict ? ", \"strict\": true}\n" : "}\n");
  }
  return writeFile(file, text);
}

} // namespace fencelint
