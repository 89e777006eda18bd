fencelint_layer(
  Driver.cpp
  USES lower rules/hardware rules/legacy rules/ordering rules/tighten CLANG)
