fencelint_library(fencelint-support Files.cpp Git.cpp Interrupts.cpp Ownership.cpp Process.cpp
  Roots.cpp TemporaryFolder.cpp
  LINK fencelint-core)
