# Both hooks run the fencelint on PATH. It uses every core itself, and must see a header together
# with its includers, so pre-commit may not split the files between processes.
- id: fencelint
  name: fencelint check
  description: Report CUDA's legacy atomics and fences, and ordering faults.
  language: script
  entry: hooks/run-fencelint check
  files: &sources (?i)\.(c|cc|cpp|cu|cuh|cxx|h|hh|hpp|hxx|inc|inl|ipp|tcc|tpp)$
  require_serial: true

- id: fencelint-migrate
  name: fencelint migrate
  description: Rewrite CUDA's legacy atomics and fences with their order and scope spelled out.
  language: script
  entry: hooks/run-fencelint migrate
  files: *sources
  require_serial: true
