# What builds Mesa. Any change here builds all drivers again.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The fake device intercepts stat() as glibc has had it since 2.33.
  - sysroot_linux-64=2.34
  # The worker loads the drivers, so this GCC must not be newer than the product's.
  - gcc_linux-64=14.4.0
  - gxx_linux-64=14.4.0
  - bison=3.8.2
  - elfutils=0.194
  - flex=2.6.4
  - glslang=16.6.0
  - libdrm=2.4.129
  - llvmdev=21.1.8
  - mako=1.4.1
  - meson=1.12.0
  - ninja=1.13.2
  - packaging=26.3
  - patch=2.8
  - pkg-config=0.29.2
  - pycparser=3.11
  - python=3.12.15
  - pyyaml=6.0.3
  - zlib=1.3.2
