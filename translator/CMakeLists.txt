# The translator of Direct3D bytecode. translator/build.sh gets dxil-spirv and builds this.
cmake_minimum_required(VERSION 3.25)
project(shaderlens-translator LANGUAGES CXX)

set(DXIL_SPIRV "" CACHE PATH "The patched source of dxil-spirv")
set(dxbc_spirv ${DXIL_SPIRV}/subprojects/dxbc-spirv)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(miniz miniz REQUIRED)

# Its own build leaves out Direct3D 9 and DXVK's back end, and compiles each file alone.
file(GLOB dxil_sources ${DXIL_SPIRV}/*.cpp ${DXIL_SPIRV}/bc/*.cpp ${DXIL_SPIRV}/debug/*.cpp
     ${DXIL_SPIRV}/util/*.cpp ${DXIL_SPIRV}/opcodes/*.cpp ${DXIL_SPIRV}/opcodes/dxil/*.cpp
     ${DXIL_SPIRV}/third_party/bc-decoder/*.cpp ${DXIL_SPIRV}/third_party/glslang-spirv/*.cpp)
list(FILTER dxil_sources EXCLUDE REGEX "/(dxil_spirv|dxil_extract|dxbc_spirv_sandbox).cpp$")
file(GLOB dxbc_sources ${dxbc_spirv}/dxbc/*.cpp ${dxbc_spirv}/sm3/*.cpp ${dxbc_spirv}/ir/*.cpp
     ${dxbc_spirv}/ir/passes/*.cpp ${dxbc_spirv}/spirv/*.cpp ${dxbc_spirv}/util/*.cpp)

add_library(dxbc-spirv STATIC ${dxbc_sources})
target_include_directories(dxbc-spirv SYSTEM PUBLIC ${dxbc_spirv} PRIVATE ${dxbc_spirv}/ir)
target_compile_definitions(dxbc-spirv PUBLIC DXBC_SPV_ENABLE_SM3 DXBC_SPV_ENABLE_SM5 NDEBUG)

add_library(dxil-spirv STATIC ${dxil_sources})
target_include_directories(dxil-spirv SYSTEM PUBLIC ${DXIL_SPIRV} ${DXIL_SPIRV}/util
                           ${DXIL_SPIRV}/third_party/bc-decoder
                           PRIVATE ${DXIL_SPIRV}/bc ${DXIL_SPIRV}/debug
                           ${DXIL_SPIRV}/third_party/glslang-spirv
                           ${DXIL_SPIRV}/third_party/spirv-headers/include/spirv/unified1)
target_compile_definitions(dxil-spirv PRIVATE HAVE_LLVMBC AMD_EXTENSIONS)
target_link_libraries(dxil-spirv PUBLIC dxbc-spirv)

foreach(library dxbc-spirv dxil-spirv)
  set_target_properties(${library} PROPERTIES CXX_STANDARD 17 UNITY_BUILD ON
                                              UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${library} PRIVATE -w -O1 -fno-exceptions
                         -include ${PROJECT_SOURCE_DIR}/origin.hpp)
endforeach()
# It repeats a default argument that another file declares.
set_source_files_properties(${DXIL_SPIRV}/opcodes/dxil/dxil_ray_tracing.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The names of DXIL's operations, for the disassembly.
file(READ ${DXIL_SPIRV}/dxil.hpp opcodes)
string(REGEX MATCH "enum class Op :[^}]*" opcodes "${opcodes}")
string(REGEX MATCHALL "[A-Za-z0-9_]+ = [0-9]+" opcodes "${opcodes}")
list(TRANSFORM opcodes REPLACE "(.*) = (.*)" "{\\2, \"\\1\"},")
list(JOIN opcodes "\n" opcodes)
file(CONFIGURE OUTPUT generated/dxil_opcodes.hpp @ONLY CONTENT [[
#pragma once
struct DxilOpcode { unsigned long number; const char* name; };
inline constexpr DxilOpcode dxil_opcodes[] = {@opcodes@};
]])

file(GLOB own_sources *.cpp)
add_executable(shaderlens-translator ${own_sources})
set_target_properties(shaderlens-translator PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON
                      UNITY_BUILD_BATCH_SIZE 0 COMPILE_WARNING_AS_ERROR ON)
target_include_directories(shaderlens-translator PRIVATE ../src)
target_include_directories(shaderlens-translator SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/generated)
target_compile_definitions(shaderlens-translator PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(shaderlens-translator PRIVATE -O1 -Wall -Wextra -Wshadow -Wconversion
                       -Wno-sign-conversion -Wno-missing-field-initializers)
target_link_libraries(shaderlens-translator PRIVATE dxil-spirv fmt::fmt nlohmann_json::nlohmann_json
                                                    ${miniz})
