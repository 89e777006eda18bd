fencelint_layer(USES cuda source CLANG)
