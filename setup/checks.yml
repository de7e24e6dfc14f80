# What the tests and linters need on top of environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # For the development build and the sanitizers; it also has the headers that clang-tidy needs.
  - clang-22=22.1.5
  # From 22 on it skips system headers, which took most of its time.
  - clang-tools=22.1.0
  - compiler-rt22=22.1.5
  # A second opinion on NVIDIA's code.
  - cuda-nvdisasm=13.2.51
  - fish=4.6.0
  - jsonschema=4.26.0
  - lld=22.1.6
  - mypy=2.3.0
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - python=3.11
  - ruff=0.16.9
  - shellcheck=0.11.0
  - zsh=5.9
