fencelint_layer(USES edit unseen CLANG)
