fencelint_layer()
