#include "rewriter/compdb/NvccOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace fencelint {
namespace {

using enum NvccRole;
constexpr bool flag = false;
constexpr bool valued = true;

/// Every option in `nvcc --help`, and those that build systems use though it omits them.
constexpr NvccOption options[] = {
    // The preprocessor and the language.
    {"define-macro", "D", valued, Define},
    {"undefine-macro", "U", valued, Undefine},
    {"include-path", "I", valued, Include},
    {"system-include", "isystem", valued, SystemInclude},
    {"pre-include", "include", valued, PreInclude},
    {"compiler-options", "Xcompiler", valued, HostOptions},
    {"options-file", "optf", valued, OptionsFile},
    {"x", "x", valued, Language},
    {"std", "std", valued, Standard},
    {"optimize", "O", valued, Optimisation},
    {"default-stream", "default-stream", valued, DefaultStream},
    {"ftemplate-depth", "ftemplate-depth", valued, TemplateDepth},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", flag, Kept,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"extended-lambda", "extended-lambda", flag, Kept, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", flag, Kept, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"device-debug", "G", flag, Kept, "-D__CUDACC_DEBUG__"},
    {"extensible-whole-program", "ewp", flag, Kept, "-D__CUDACC_EWP__"},
    {"no-exceptions", "noeh", flag, Kept},
    {"no-host-device-initializer-list", "nohdinitlist", flag, Kept},
    {"no-host-device-move-forward", "nohdmoveforward", flag, Kept},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", flag, ForwardUnknown},
    {"forward-unknown-opts", "forward-unknown-opts", flag, ForwardUnknown},
    // Targets.
    {"gpu-architecture", "arch", valued, Architecture},
    {"generate-code", "gencode", valued, GenerateCode},
    {"gpu-code", "code", valued, OneImage},
    {"relocatable-device-code", "rdc", valued, Relocatable},
    {"device-c", "dc", flag, Relocatable},
    {"machine", "m", valued, Kept},
    {"m64", "m64", flag, Kept},
    {"target-directory", "target-dir", valued, Kept},
    // Tools.
    {"compiler-bindir", "ccbin", valued, Tool},
    {"libdevice-directory", "ldir", valued, Tool},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", flag, Kept},
    {"dont-use-profile", "noprof", flag, Kept},
    {"qpp-config", "qpp-config", valued, Kept},
    // Code generation.
    {"debug", "g", flag, Kept},
    {"generate-line-info", "lineinfo", flag, Kept},
    {"Ofast-compile", "Ofc", valued, Kept},
    {"dopt", "dopt", valued, Kept},
    {"ptxas-options", "Xptxas", valued, Kept},
    {"Xcicc", "Xcicc", valued, Kept},
    {"Xcudafe", "Xcudafe", valued, Kept},
    {"static-global-template-stub", "static-global-template-stub", valued, Kept},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", valued, Kept},
    {"split-compile", "split-compile", valued, Kept},
    {"no-align-double", "no-align-double", flag, Kept},
    {"entries", "e", valued, Kept},
    {"maxrregcount", "maxrregcount", valued, Kept},
    {"use_fast_math", "use_fast_math", flag, Kept},
    {"ftz", "ftz", valued, Kept},
    {"prec-div", "prec-div", valued, Kept},
    {"prec-sqrt", "prec-sqrt", valued, Kept},
    {"fmad", "fmad", valued, Kept},
    {"extra-device-vectorization", "extra-device-vectorization", flag, Kept},
    {"keep-device-functions", "keep-device-functions", flag, Kept},
    {"restrict", "restrict", flag, Kept},
    {"compile-as-tools-patch", "astoolspatch", flag, Kept},
    {"jump-table-density", "jtd", valued, Kept},
    {"device-stack-protector", "device-stack-protector", valued, Kept},
    {"frandom-seed", "frandom-seed", valued, Kept},
    {"sanitize", "sanitize", valued, Kept},
    {"fdevice-sanitize", "fdevice-sanitize", valued, Kept},
    // Diagnostics that decide whether a build succeeds.
    {"disable-warnings", "w", flag, Kept},
    {"Werror", "Werror", valued, Kept},
    {"Wreorder", "Wreorder", flag, Kept},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", flag, Kept},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", flag, Kept},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", flag, Kept},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", flag, Kept},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", flag, Kept},
    {"diag-error", "diag-error", valued, Kept},
    {"diag-suppress", "diag-suppress", valued, Kept},
    {"diag-warn", "diag-warn", valued, Kept},
    // Modes.
    {"cuda", "cuda", flag, Dropped},
    {"cubin", "cubin", flag, OneImage},
    {"fatbin", "fatbin", flag, Dropped},
    {"ptx", "ptx", flag, OneImage},
    {"optix-ir", "optix-ir", flag, OneImage},
    {"ltoir", "ltoir", flag, OneImage},
    {"preprocess", "E", flag, Dropped},
    {"compile", "c", flag, Dropped},
    {"device-w", "dw", flag, Dropped},
    {"device-link", "dlink", flag, Dropped},
    {"link", "link", flag, Dropped},
    {"lib", "lib", flag, Dropped},
    {"run", "run", flag, Dropped},
    {"run-args", "run-args", valued, Dropped},
    {"dryrun", "dryrun", flag, Dropped},
    {"fdevice-syntax-only", "fdevice-syntax-only", flag, Dropped},
    {"clean-targets", "clean", flag, Dropped},
    {"dlink-time-opt", "dlto", flag, Kept},
    {"lto", "lto", flag, Kept},
    {"gen-opt-lto", "gen-opt-lto", flag, Dropped},
    {"relocatable-ptx", "reloc-ptx", flag, Dropped},
    {"list-gpu-code", "code-ls", flag, Dropped},
    {"list-gpu-arch", "arch-ls", flag, Dropped},
    {"help", "h", flag, Dropped},
    {"version", "V", flag, Dropped},
    // Outputs and reports.
    {"output-file", "o", valued, Dropped},
    {"output-directory", "odir", valued, Dropped},
    {"objdir-as-tempdir", "objtemp", flag, Dropped},
    {"generate-dependencies", "M", flag, Dropped},
    {"generate-nonsystem-dependencies", "MM", flag, Dropped},
    {"generate-dependencies-with-compile", "MD", flag, Dropped},
    {"generate-nonsystem-dependencies-with-compile", "MMD", flag, Dropped},
    {"dependency-output", "MF", valued, Dropped},
    {"generate-dependency-targets", "MP", flag, Dropped},
    {"dependency-target-name", "MT", valued, Dropped},
    {"keep", "keep", flag, Dropped},
    {"keep-dir", "keep-dir", valued, Dropped},
    {"save-temps", "save-temps", flag, Dropped},
    {"time", "time", valued, Dropped},
    {"fdevice-time-trace", "fdevice-time-trace", valued, Dropped},
    {"verbose", "v", flag, Dropped},
    {"optimization-info", "opt-info", valued, Dropped},
    {"resource-usage", "res-usage", flag, Dropped},
    {"source-in-ptx", "src-in-ptx", flag, Dropped},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", valued, Dropped},
    {"display-error-number", "err-no", flag, Dropped},
    {"no-display-error-number", "no-err-no", flag, Dropped},
    {"brief-diagnostics", "brief-diag", valued, Dropped},
    // Linking, packaging and the host.
    {"library", "l", valued, Dropped},
    {"library-path", "L", valued, Dropped},
    {"archiver-binary", "arbin", valued, Dropped},
    {"cudart", "cudart", valued, Dropped},
    {"cudadevrt", "cudadevrt", valued, Dropped},
    {"shared", "shared", flag, Dropped},
    {"profile", "pg", flag, Dropped},
    {"linker-options", "Xlinker", valued, Dropped},
    {"archive-options", "Xarchive", valued, Dropped},
    {"nvlink-options", "Xnvlink", valued, Dropped},
    {"fatbin-options", "Xfatbin", valued, Dropped},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", flag, Dropped},
    {"no-device-link", "nodlink", flag, Dropped},
    {"host-linker-script", "hls", valued, Dropped},
    {"augment-host-linker-script", "aug-hls", flag, Dropped},
    {"relocatable-link", "r", flag, Dropped},
    {"no-compress", "no-compress", flag, Dropped},
    {"compress-mode", "compress-mode", valued, Dropped},
    {"split-compile-extended", "split-compile-extended", valued, Dropped},
    {"threads", "t", valued, Dropped},
    {"jobserver", "jobserver", flag, Dropped},
    {"use-local-env", "use-local-env", flag, Dropped},
    {"force-cl-env-setup", "force-cl-env-setup", flag, Dropped},
    {"input-drive-prefix", "idp", valued, Dropped},
    {"dependency-drive-prefix", "ddp", valued, Dropped},
    {"drive-prefix", "dp", valued, Dropped},
};

const NvccOption *optionNamed(llvm::StringRef name) {
  static const auto byName = [] {
    llvm::StringMap<const NvccOption *> map;
    for (const NvccOption &option : options)
      map[option.longName] = map[option.shortName] = &option;
    return map;
  }();
  return byName.lookup(name);
}

/// nvcc's -Werror names kinds of warning. That of GCC and Clang stands alone or names one of
/// theirs.
bool isHostWerror(const NvccArgument &argument) {
  if (argument.option->longName != "Werror")
    return false;
  std::string value = argument.value.value_or("");
  return !llvm::is_contained({"all-warnings", "cross-execution-space-call", "reorder",
                              "default-stream-launch", "missing-launch-bounds",
                              "ext-lambda-captures-this", "deprecated-declarations"},
                             llvm::StringRef(value).split(',').first);
}

/// A value joined to a one-letter option, as in -Ia,b.
std::optional<NvccArgument> matchJoined(llvm::StringRef word) {
  if (word.size() < 3 ||
      !(llvm::StringRef("DUILO").contains(word[1]) || (word[1] == 't' && llvm::isDigit(word[2]))))
    return std::nullopt;
  return NvccArgument{optionNamed(word.substr(1, 1)), word.drop_front(2).str()};
}

} // namespace

std::optional<NvccArgument> matchNvccOption(llvm::ArrayRef<std::string> words) {
  llvm::StringRef word = words.front();
  if (!word.starts_with("-"))
    return std::nullopt;
  auto [name, value] = word.drop_front(word.starts_with("--") ? 2 : 1).split('=');
  NvccArgument argument{optionNamed(name)};
  if (!argument.option)
    return matchJoined(word);
  if (word.contains('=')) {
    if (!argument.option->takesValue)
      return std::nullopt;
    argument.value = value.str();
  } else if (argument.option->takesValue && words.size() > 1) {
    argument.value = words[1];
    argument.words = 2;
  }
  if (isHostWerror(argument))
    return std::nullopt;
  return argument;
}

std::vector<std::string> splitNvccList(llvm::StringRef list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  int depth = 0;
  for (; !list.empty(); list = list.drop_front()) {
    if (list.size() > 1 && list.consume_front("\\")) {
      items.back() += list.front();
      continue;
    }
    if (list.front() == ',' && !quoted && depth <= 0) {
      items.emplace_back();
      continue;
    }
    char next = list.front();
    quoted ^= next == '"';
    if (!quoted)
      depth += (next == '(') - (next == ')');
    items.back() += next;
  }
  std::erase(items, "");
  return items;
}

std::string escapeNvccItem(llvm::StringRef item) {
  std::string escaped;
  bool quotesPair = item.count('"') % 2 == 0;
  bool quoted = false;
  for (char next : item) {
    quoted ^= next == '"' && quotesPair;
    if (next == '\\' || (next == ',' && !quoted) || (next == '"' && !quotesPair))
      escaped += '\\';
    escaped += next;
  }
  return escaped;
}

std::string escapeForHostCompiler(llvm::StringRef flag) {
  std::string escaped;
  for (char next : flag) {
    if (llvm::isASCII(next) && !llvm::isAlnum(next) && !llvm::StringRef("-_=+./:@,").contains(next))
      escaped += R"(\\)";
    if (llvm::StringRef(R"(,"\)").contains(next))
      escaped += '\\';
    escaped += next;
  }
  return escaped;
}

} // namespace fencelint
