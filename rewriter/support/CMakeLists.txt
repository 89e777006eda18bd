fencelint_library(fencelint-support Files.cpp Process.cpp)
