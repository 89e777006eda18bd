fencelint_layer(
  MergeFindings.cpp
  Printable.cpp)
