fencelint_layer(USES core CLANG)
