fencelint_layer(
  Terms.cpp
  USES core)
