# What the NVIDIA driver needs on top of drivers/environment.yml, since its compiler is written in Rust.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # bindgen reads C headers through libclang, with Clang's own built-in headers.
  - clang-21=21.1.8
  - libclang=21.1.8
  - rust=1.95.0
