// Runs the subcommand that the arguments name.

#include "checks/core/Printable.h"
#include "rewriter/cli/Commands.h"
#include "rewriter/support/Interrupts.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

namespace {

using namespace fencelint;

llvm::Expected<int> run(llvm::ArrayRef<std::string> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return options.takeError();
  if (options->version) {
    llvm::outs() << "fencelint " FENCELINT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    return nothingToReport;
  }
  if (options->help || options->command.empty()) {
    printHelp(options->help ? llvm::outs() : llvm::errs());
    return options->help ? nothingToReport : couldNotFinish;
  }
  auto *command = llvm::StringSwitch<decltype(&check)>(options->command)
                      .Case("check", check)
                      .Case("migrate", migrate)
                      .Case("verify", verify)
                      .Case("explain", explainCheck)
                      .Case("export-commands", exportDatabase)
                      .Case("vendor", vendor)
                      .Case("litmus", litmus)
                      .Default(nullptr);
  if (!command)
    return llvm::createStringError("unknown command '" + options->command +
                                   "' (see 'fencelint --help')");
  return command(*options);
}

} // namespace

int main(int argc, char **argv) {
  // A file size limit should fail a write, as a full disk does, and not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  catchInterrupts();
  llvm::errs().tie(&llvm::outs());
  llvm::Expected<int> status = run(std::vector<std::string>(argv + 1, argv + argc));
  if (!status) {
    llvm::errs() << "fencelint: error: " << printable(llvm::toString(status.takeError())) << '\n';
    return couldNotFinish;
  }
  llvm::outs().flush();
  if (std::error_code failure = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::errs() << "fencelint: error: cannot write the output: " << failure.message() << '\n';
    return couldNotFinish;
  }
  return *status;
}
