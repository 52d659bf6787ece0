- id: launchlint
  name: launchlint
  description: Builds launchlint, which needs LLVM 22, and checks CUDA kernel launches.
  language: python
  entry: launchlint --with-includers
  files: \.(cu|cuh|h|hh|hpp|hxx|inc|inl|cpp|cc|cxx|py|ipynb)$
  # One run shares headers between files, and is parallel by itself.
  require_serial: true

- id: launchlint-system
  name: launchlint
  description: Checks CUDA kernel launches with the launchlint on the PATH.
  language: system
  entry: launchlint --with-includers
  files: \.(cu|cuh|h|hh|hpp|hxx|inc|inl|cpp|cc|cxx|py|ipynb)$
  require_serial: true
