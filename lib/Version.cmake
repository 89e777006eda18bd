# The library and the tool are released together, under this one version.
set(SCOPED_VERSION 0.1.0)
