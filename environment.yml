# What builds the product. setup/toolchain.sh installs it. The drivers have drivers/environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64=2.34
  - gcc_linux-64=14.4.0
  - gxx_linux-64=14.4.0
  - ccache=4.14
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  - pip=26.2.1
  - python=3.12.15
  # Libraries
  - cli11=2.7.2
  - cpp-httplib=0.43.2
  - fmt=12.2.0
  - glslang=16.6.0
  - gtest=1.18.0
  - libiconv=1.18
  - libvulkan-headers=1.4.341.0
  - miniz=3.1.1
  - nlohmann_json=3.12.0
  - pugixml=1.15
  - spirv-headers=1.4.350.0
  - spirv-tools=2026.2
  - tomlplusplus=3.3.0
  - xxhash=0.8.3
