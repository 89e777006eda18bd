#include "rewriter/cli/Options.h"

#include "rewriter/config/Selection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <variant>

namespace fencelint {
namespace {

// llvm::cl would mix in the hundreds of options that libLLVM registers.
struct Option {
  llvm::StringRef name;
  llvm::StringRef valueName;
  std::variant<bool Options::*, unsigned Options::*, std::string Options::*,
               std::vector<std::string> Options::*>
      target;
  llvm::StringRef commands; ///< Empty for all.
  llvm::StringRef help;
};

constexpr llvm::StringRef analysing = "check migrate verify";
constexpr llvm::StringRef compiling = "check migrate verify export-commands";

constexpr Option table[] = {
    {"-p", "BUILD", &Options::buildPath, compiling, "where compile_commands.json is"},
    {"-j", "N", &Options::jobs, analysing, "processes at a time (default: every core)"},
    {"--checks", "GLOBS", &Options::checks, "check migrate",
     "turn checks on or off, as clang-tidy"},
    {"--exclude", "GLOB", &Options::exclusions, compiling,
     "leave out files or folders; repeatable"},
    {"--format", "NAME", &Options::format, "check",
     "text (default), json, sarif, github or gitlab"},
    {"--color", "WHEN", &Options::colour, "check migrate",
     "carets and colours in text: auto (default), always or never"},
    {"--baseline", "FILE", &Options::baseline, "check", "pass the findings that FILE lists"},
    {"--write-baseline", "FILE", &Options::newBaseline, "check", "list today's findings in FILE"},
    {"--statistics", "", &Options::statistics, "check", "count the findings of each check"},
    {"--explain", "", &Options::explain, "check", "show how each ordering fault can go wrong"},
    {"--dump-events", "", &Options::dumpEvents, "check",
     "print what the analysis sees of each kernel"},
    {"--diff", "", &Options::diff, "migrate", "print a patch and write nothing"},
    {"--verify", "", &Options::verify, "migrate", "write only if the machine code is identical"},
    {"--repair", "", &Options::repair, "migrate", "also mend ordering faults, which changes code"},
    {"--tighten", "", &Options::tighten, "migrate",
     "also remove order and scope that nothing needs"},
    {"--whole-program", "", &Options::wholeProgram, "check migrate",
     "for tightening: the given units are all the callers there are"},
    {"--why-kept", "", &Options::whyKept, "check migrate", "say why each fence is not tightened"},
    {"--strict", "", &Options::strict, "check migrate", "also report races that are only formal"},
    {"--report-unused-suppressions", "", &Options::reportUnusedSuppressions, "check",
     "also report NOLINT comments for our checks that hide nothing"},
    {"--despite-errors", "", &Options::despiteErrors, "check migrate",
     "rewrite what Clang understood of files that do not parse"},
    {"--since", "REV", &Options::since, "verify", "compare the work tree with a git revision"},
    {"--cuda-path", "DIR", &Options::cudaPath, compiling, "the CUDA toolkit to use, or 'none'"},
    {"--cache-dir", "DIR", &Options::cacheFolder, analysing, "default: ~/.cache/fencelint"},
    {"--no-cache", "", &Options::noCache, analysing, "neither read nor write the cache"},
    {"--timeout", "SECONDS", &Options::secondsLimit, analysing,
     "limit on one parse of one file (default: 120; 0 for none)"},
    {"-o", "PATH", &Options::output, "export-commands",
     "where to write (default: standard output)"},
    {"--force", "", &Options::force, "vendor", "replace a copy of the library that differs"},
    {"--help", "", &Options::help, "", "print this text"},
    {"--version", "", &Options::version, "", "print the version"},
};

constexpr llvm::StringRef usage = R"(usage: fencelint COMMAND [OPTIONS] [-- FLAGS]

  check [PATH...]         report CUDA's legacy atomics and fences, and ordering faults
  migrate [PATH...]       rewrite those calls with their order and scope spelled out
  verify BEFORE AFTER     compare the machine code of two files or trees
  verify --since REV      ... or of the work tree and a git revision
  explain [CHECK]         print what a check flags and why, or list the checks
  export-commands         translate compile_commands.json for clang-tidy and clangd
  vendor DIR              copy the scoped library to DIR/scoped
  litmus FILE             decide a litmus test under the PTX memory model

A PATH is a file or a folder, and bounds what is reported and edited (default: the current
folder). FLAGS are nvcc's or Clang's. Exit status: 0, nothing to report or left to do; 1, findings
remain or code differs; 2, something could not be analysed or built, or the call was wrong.

To get going, in a project with build/compile_commands.json:
  fencelint check -p build                                   see what there is
  fencelint migrate --verify -p build                        rewrite, if no kernel changes
  fencelint check -p build --write-baseline=fencelint.jsonl  or accept it for now,
  fencelint check -p build --baseline=fencelint.jsonl        and fail only on what is new

options:
)";

llvm::Error mistake(const llvm::Twine &message) {
  return llvm::createStringError(message + " (see 'fencelint --help')");
}

llvm::Error store(const Option &option, llvm::StringRef value, Options &options) {
  if (const auto *number = std::get_if<unsigned Options::*>(&option.target)) {
    if (value.getAsInteger(10, options.**number))
      return mistake(option.name + " needs a whole number, not '" + value + "'");
  } else if (const auto *text = std::get_if<std::string Options::*>(&option.target)) {
    options.**text = value;
  } else {
    (options.*std::get<std::vector<std::string> Options::*>(option.target)).push_back(value.str());
  }
  return llvm::Error::success();
}

/// Reads one option, and its value if that is the next argument.
llvm::Error readOption(llvm::StringRef word, llvm::ArrayRef<std::string> &rest, Options &options) {
  llvm::StringRef name = word.starts_with("-j") ? word.take_front(2) : word.split('=').first;
  const Option *option = llvm::find_if(table, [&](const Option &row) { return row.name == name; });
  if (option == std::end(table))
    return mistake("unknown option '" + word + "'; compiler flags go after '--'");
  if (!option->commands.empty() &&
      !llvm::is_contained(llvm::split(option->commands, ' '), options.command))
    return mistake(name + " goes after one of these commands: " + option->commands);

  llvm::StringRef value = word.drop_front(name.size());
  if (const auto *flag = std::get_if<bool Options::*>(&option->target)) {
    options.**flag = true;
    return value.empty() ? llvm::Error::success() : mistake(name + " takes no value");
  }
  if (value.empty() && !rest.empty() && rest.front() != "--")
    value = rest.consume_front();
  else
    value.consume_front("=");
  return value.empty() ? mistake(name + " needs a value") : store(*option, value, options);
}

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments) {
  Options options;
  while (!arguments.empty()) {
    llvm::StringRef word = arguments.consume_front();
    if (word == "--") {
      options.hasFlagSeparator = true;
      options.flags = arguments;
      break;
    }
    if (word.starts_with("-")) {
      if (llvm::Error error = readOption(word == "-h" ? "--help" : word, arguments, options))
        return error;
    } else if (options.command.empty()) {
      options.command = word;
    } else {
      options.operands.push_back(word.str());
    }
  }
  if (!llvm::is_contained({"text", "json", "sarif", "github", "gitlab"}, options.format))
    return mistake("unknown format '" + options.format + "'");
  if (!llvm::is_contained({"auto", "always", "never"}, options.colour))
    return mistake("--color takes auto, always or never, not '" + options.colour + "'");
  if (!enablesAnyCheck(options.checks))
    return mistake("--checks '" + options.checks + "' leaves no check on");
  return options;
}

void printHelp(llvm::raw_ostream &out) {
  out << usage;
  for (const Option &option : table)
    out << llvm::formatv("  {0,-28}  {1}\n", (option.name + " " + option.valueName).str(),
                         option.help);
}

} // namespace fencelint
