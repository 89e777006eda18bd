fencelint_layer(
  Conditions.cpp
  Flow.cpp
  Locations.cpp
  Sharing.cpp
  Values.cpp
  USES ir)
