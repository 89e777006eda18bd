fencelint_layer(USES edit handoff CLANG)
