# Defaults of fencelint-clangd. A .clangd overrides them.
If:
  PathMatch: .*\.cuh?
Diagnostics:
  # An include may serve only the host pass, or repeat what nvcc includes by itself.
  UnusedIncludes: None
