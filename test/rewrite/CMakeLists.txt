fencelint_test(rewrite-test
  BranchesTest.cpp BytesTest.cpp FormsTest.cpp IncludeTest.cpp LoopsTest.cpp MacrosTest.cpp
  Migration.cpp NamesTest.cpp OperandsTest.cpp OverloadsTest.cpp PluginTest.cpp
  TemplatesTest.cpp
  LINK fencelint-edit)
add_dependencies(rewrite-test fencelint fencelint-tidy)
