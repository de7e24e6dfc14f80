# What makes an installation independent of the cache.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf=0.19.2
  - pigz=2.8
