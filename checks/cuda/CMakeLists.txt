fencelint_layer(
  InlinePtx.cpp
  Operations.cpp
  USES ir)
