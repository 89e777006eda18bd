fencelint_library(fencelint-model Axioms.cpp Checker.cpp Run.cpp Trace.cpp)

fencelint_library(fencelint-litmus
  litmus/Condition.cpp litmus/Opcode.cpp litmus/Reader.cpp litmus/Scanner.cpp litmus/Verdict.cpp
  LINK fencelint-model)
