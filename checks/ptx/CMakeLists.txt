fencelint_layer(USES core)
