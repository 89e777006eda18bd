fencelint_layer(
  Axioms.cpp
  Checker.cpp
  Run.cpp
  Trace.cpp
  litmus/Condition.cpp
  litmus/Opcode.cpp
  litmus/Reader.cpp
  litmus/Scanner.cpp
  litmus/Verdict.cpp
  USES core)
