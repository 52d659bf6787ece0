- id: launchlint
  name: launchlint
  description: Checks CUDA kernel launches with the wheel of the release that `rev` names.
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
