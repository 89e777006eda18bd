fencelint_library(fencelint-model Axioms.cpp Checker.cpp Run.cpp Trace.cpp)
