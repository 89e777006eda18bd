// The command line.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace fencelint {

struct Options {
  std::string command;
  std::vector<std::string> operands;
  std::vector<std::string> flags;
  bool hasFlagSeparator = false;

  std::string buildPath;
  std::string cudaPath;
  std::string cacheFolder;
  std::string checks;
  std::string format = "text";
  std::string colour = "auto";
  std::string baseline;
  std::string newBaseline;
  std::string output;
  std::string since;
  std::vector<std::string> exclusions;
  unsigned jobs = 0; ///< 0 for every core.
  unsigned secondsLimit = 120;
  bool despiteErrors = false;
  bool diff = false;
  bool explain = false;
  bool dumpEvents = false;
  bool force = false;
  bool help = false;
  bool noCache = false;
  bool reportUnusedSuppressions = false;
  bool repair = false;
  bool statistics = false;
  bool strict = false;
  bool tighten = false;
  bool verify = false;
  bool version = false;
  bool wholeProgram = false;
  bool whyKept = false;
};

/// Reads the arguments that follow the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments);

void printHelp(llvm::raw_ostream &out);

} // namespace fencelint
