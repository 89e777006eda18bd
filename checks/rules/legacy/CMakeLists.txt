fencelint_layer(
  LegacyCalls.cpp
  ProjectMacros.cpp
  SiteSurvey.cpp
  USES edit CLANG)
