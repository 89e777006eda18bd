fencelint_layer(USES edit CLANG)
