fencelint_layer(USES edit handoff unseen CLANG)
