# Builds with the Clang of setup/checks.yml, against the libraries of environment.yml.
execute_process(
  COMMAND bash -c [["$0" checks && eval "$("$0" paths)" && echo "$toolchain;$checks"]]
          ${CMAKE_CURRENT_LIST_DIR}/provision
  OUTPUT_VARIABLE environments OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT environments toolchain checks)
file(GLOB gcc ${toolchain}/lib/gcc/*/*)

set(CMAKE_CXX_COMPILER ${checks}/bin/clang-22)
set(CMAKE_CXX_FLAGS_INIT "--driver-mode=g++ --gcc-install-dir=${gcc} -Qunused-arguments")
string(APPEND CMAKE_CXX_FLAGS_INIT " --sysroot=${toolchain}/x86_64-conda-linux-gnu/sysroot")
string(APPEND CMAKE_CXX_FLAGS_INIT " --ld-path=${checks}/bin/ld.lld -L${toolchain}/lib")
set(CMAKE_PREFIX_PATH ${toolchain} CACHE PATH "")
set(CMAKE_BUILD_RPATH ${toolchain}/lib CACHE PATH "")
