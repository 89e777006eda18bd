fencelint_layer(USES lower rules/hardware rules/legacy rules/ordering rules/tighten CLANG)
