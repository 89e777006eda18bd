fencelint_layer(USES ir ptx)
