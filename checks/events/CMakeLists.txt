fencelint_library(fencelint-events
  Atomics.cpp
  Calls.cpp
  Expressions.cpp
  GraphBuilder.cpp
  InlinePtx.cpp
  Interpreter.cpp
  Intrinsics.cpp
  Loops.cpp
  Statements.cpp
  Terms.cpp
  ThreadState.cpp
  LINK fencelint-analysis)
