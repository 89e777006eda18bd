fencelint_layer(
  Atomics.cpp
  Calls.cpp
  Expressions.cpp
  GraphBuilder.cpp
  Interpreter.cpp
  Intrinsics.cpp
  Loops.cpp
  Statements.cpp
  ThreadState.cpp
  USES cuda source CLANG)
