fencelint_library(fencelint-tighten
  AccessSlack.cpp
  Confirmation.cpp
  Cycles.cpp
  DefaultOrder.cpp
  FenceSlack.cpp
  Races.cpp
  SignalWords.cpp
  Slack.cpp
  TightenFindings.cpp
  Visibility.cpp
  LINK fencelint-ordering)
