fencelint_layer(USES analysis ptx)
