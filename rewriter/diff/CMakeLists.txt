fencelint_library(fencelint-diff LineDiff.cpp UnifiedDiff.cpp)
