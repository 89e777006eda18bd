fencelint_library(fencelint-verify
  Alignment.cpp Comparison.cpp CompilerOutput.cpp Cubin.cpp DeviceBuild.cpp GitChanges.cpp
  MachineCode.cpp Mirror.cpp Pairs.cpp PathFlags.cpp Report.cpp ShellSafety.cpp SymbolNames.cpp Verifier.cpp
  LINK fencelint-compdb fencelint-diff fencelint-support)
