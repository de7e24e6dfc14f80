cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_PREFIX_PATH)
  include(package/toolchain.cmake)
endif()
project(shaderlens VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
# Leaving a member to its default is what designated initialisers are for.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -fno-semantic-interposition)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(httplib REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_library(spirv_tools SPIRV-Tools REQUIRED)
find_library(spirv_optimiser SPIRV-Tools-opt REQUIRED)
find_library(iconv iconv REQUIRED)
find_library(miniz miniz REQUIRED)
find_library(pugixml pugixml REQUIRED)

# Makes data/A/B.EXTENSION available as the string data::A_B of "data/A_B.hpp".
function(embed_data path)
  string(REGEX REPLACE "^.*/data/(.*)\\..*$" "\\1" name ${path})
  string(REPLACE "/" "_" name ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  file(CONFIGURE OUTPUT generated/data/${name}.hpp @ONLY CONTENT [[
#pragma once
namespace shaderlens::data {
inline constexpr const char* @name@ = R"json(@text@)json";
}
]])
endfunction()
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
list(FILTER data_files EXCLUDE REGEX "schema.json$|/data/templates/")
foreach(path ${data_files})
  embed_data(${path})
endforeach()

# The templates are rows of a table instead: {"hlsl/vertex.hlsl", its text}.
file(GLOB_RECURSE template_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/data/templates
     data/templates/*)
foreach(name ${template_files})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/templates/${name})
  file(READ data/templates/${name} text)
  string(APPEND template_rows "{\"${name}\", R\"shader(${text})shader\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/data/templates.inc @ONLY CONTENT "@template_rows@")

# A user's build joins many files into one unit, since every unit pays for the JSON library and the
# standard headers again. So names in anonymous namespaces must not repeat within a unit. The preset
# `dev` turns this off.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile many files as one unit")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The sources in the given folders of src/, and in the folders within them. They are one unit.
function(sources_in result)
  list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.cpp")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${found} PROPERTIES UNITY_GROUP ${result})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# All that the child processes need of the library: the messages that they get and give.
set(protocol_sources src/base/diagnostic.cpp src/base/text.cpp src/compile/spirv/module.cpp
                     src/model/formats.cpp src/model/job.cpp src/model/message.cpp
                     src/model/names.cpp src/model/noise.cpp src/model/packing.cpp
                     src/model/replay.cpp src/model/replay_check.cpp src/model/replay_file.cpp
                     src/model/run.cpp src/model/scene.cpp src/model/texels.cpp
                     src/model/texture.cpp)
list(TRANSFORM protocol_sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(shaderlens-protocol STATIC ${protocol_sources})
target_include_directories(shaderlens-protocol PUBLIC include src)
target_link_libraries(shaderlens-protocol PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                                          PRIVATE PkgConfig::xxhash PkgConfig::zstd)

# The two take about as long as each other.
sources_in(lower_layers base model compile analysis)
sources_in(upper_layers output engine features)
# Their loops over the lanes of a shader and the texels of a picture are worth vector code.
sources_in(sampling analysis/sampling analysis/outputs)
# A file that has options of its own joins no unit, so they go to the unit.
set_source_files_properties(
  ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/shaderlens-library.dir/Unity/unity_sampling_cxx.cxx
  PROPERTIES COMPILE_OPTIONS -O3)
if(NOT CMAKE_UNITY_BUILD)
  file(GLOB texel_loops src/analysis/outputs/*.cpp src/model/texels.cpp)
  set_source_files_properties(${texel_loops} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
list(REMOVE_ITEM lower_layers ${protocol_sources})
add_library(shaderlens-library STATIC ${lower_layers} ${upper_layers})
set_target_properties(shaderlens-library PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(shaderlens-library PRIVATE ${CMAKE_BINARY_DIR}/generated)
target_compile_definitions(shaderlens-library PRIVATE SPV_ENABLE_UTILITY_CODE
                                                      SHADERLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(shaderlens-library PUBLIC shaderlens-protocol
                                         PRIVATE ${spirv_optimiser} ${spirv_tools} ${iconv} PkgConfig::xxhash Threads::Threads
                                                 tomlplusplus::tomlplusplus ${miniz} ${pugixml})

# What others link, our own command line too. It shows only the names of our namespace.
add_library(shaderlens-shared SHARED package/older_runtime.cpp)
target_link_libraries(shaderlens-shared
                      PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,shaderlens-library,shaderlens-protocol>)
target_include_directories(shaderlens-shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:include>)
target_compile_features(shaderlens-shared PUBLIC cxx_std_20)
target_link_options(shaderlens-shared PRIVATE LINKER:-Bsymbolic-functions
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/package/exports.map)
# A linker with a system root of its own does not follow the library's RPATH.
target_link_options(shaderlens-shared INTERFACE
                    $<BUILD_INTERFACE:LINKER:-rpath-link=${CMAKE_PREFIX_PATH}/lib>
                    $<INSTALL_INTERFACE:LINKER:-rpath-link=$<INSTALL_PREFIX>/lib/shaderlens>)
set_target_properties(shaderlens-shared PROPERTIES OUTPUT_NAME shaderlens EXPORT_NAME shaderlens
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LINK_LIBRARY_OVERRIDE_shaderlens-protocol WHOLE_ARCHIVE
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

# The runner makes its pipelines by the worker's steps.
sources_in(worker_steps programs/worker)
set(worker_sources ${worker_steps})
list(FILTER worker_sources INCLUDE REGEX "/(main|serve|slang).cpp$")
list(REMOVE_ITEM worker_steps ${worker_sources})
add_library(shaderlens-steps STATIC ${worker_steps})
target_link_libraries(shaderlens-steps PUBLIC shaderlens-protocol ${CMAKE_DL_LIBS})

add_executable(shaderlens-worker ${worker_sources})
target_link_libraries(shaderlens-worker PRIVATE shaderlens-steps)
set_target_properties(shaderlens-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${CMAKE_BINARY_DIR}/libexec/shaderlens)

find_library(glslang glslang REQUIRED)
find_library(glslang_limits glslang-default-resource-limits REQUIRED)
add_library(shaderlens-glslang MODULE src/programs/glslang/dialect.cpp
                                      src/programs/glslang/server.cpp src/programs/worker/serve.cpp)
target_include_directories(shaderlens-glslang PRIVATE src)
target_include_directories(shaderlens-glslang SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)
target_link_libraries(shaderlens-glslang PRIVATE ${glslang} ${glslang_limits} ${CMAKE_DL_LIBS})
set_target_properties(shaderlens-glslang PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                    ${CMAKE_BINARY_DIR}/libexec/shaderlens)
add_dependencies(shaderlens-worker shaderlens-glslang)

# It drives real devices. The set-up builds it on first use.
sources_in(runner_sources programs/runner)
add_executable(shaderlens-runner ${runner_sources})
target_link_libraries(shaderlens-runner PRIVATE shaderlens-steps)
set_target_properties(shaderlens-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${CMAKE_BINARY_DIR}/libexec/shaderlens)

sources_in(cli_sources programs/cli programs/lsp programs/malioc programs/manual programs/rga
           programs/server)
add_executable(shaderlens src/programs/main.cpp src/programs/dispatch.cpp ${cli_sources})
# clang-tidy follows each call that it can see from `main`, which through CLI11 takes minutes.
set_source_files_properties(src/programs/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(shaderlens PROPERTIES EXPORT_NAME cli)
target_include_directories(shaderlens PRIVATE src)
target_link_libraries(shaderlens PRIVATE shaderlens-shared CLI11::CLI11 fmt::fmt httplib::httplib
                                         nlohmann_json::nlohmann_json OpenSSL::Crypto)

find_package(GTest)
if(GTest_FOUND)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
  add_executable(unit-tests EXCLUDE_FROM_ALL ${test_sources})
  target_compile_definitions(unit-tests PRIVATE CHECKOUT="${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit-tests PRIVATE fuzzed-parsers GTest::gmock_main)
endif()

add_library(fuzzed-parsers STATIC EXCLUDE_FROM_ALL tests/fuzz/parsers.cpp tests/fuzz/captures.cpp)
target_compile_definitions(fuzzed-parsers PRIVATE
                           SAVED_CAPTURES="${PROJECT_SOURCE_DIR}/tests/captures")
target_link_libraries(fuzzed-parsers PUBLIC shaderlens-library ${miniz})
add_executable(fuzzer EXCLUDE_FROM_ALL tests/fuzz/fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzzed-parsers -fsanitize=fuzzer)

add_executable(bench-analyses EXCLUDE_FROM_ALL bench/analyses.cpp)
target_link_libraries(bench-analyses PRIVATE shaderlens-library)

add_executable(bench-time EXCLUDE_FROM_ALL bench/time_cases.cpp)
target_link_libraries(bench-time PRIVATE shaderlens-library)

# It is static, since it starts with a worker's LD_PRELOAD.
add_executable(hand-over EXCLUDE_FROM_ALL tests/pool/hand_over.cpp)
target_link_options(hand-over PRIVATE -static)
set_target_properties(hand-over PROPERTIES SKIP_BUILD_RPATH ON)

# A test double for the extensions that lavapipe lacks.
add_library(counter-layer MODULE EXCLUDE_FROM_ALL tests/layer/counter_layer.cpp)
target_include_directories(counter-layer SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(shaderlens-library PRIVATE setup/precompiled.hpp)
  target_precompile_headers(shaderlens PRIVATE setup/precompiled.hpp <CLI/CLI.hpp>)
  if(GTest_FOUND)
    target_precompile_headers(unit-tests PRIVATE setup/precompiled.hpp <gmock/gmock.h>)
  endif()
endif()

add_subdirectory(src/programs/layer)
include(package/install.cmake)

# What the tests of `record` and `import` work on.
add_library(queues-layer MODULE EXCLUDE_FROM_ALL tests/layer/queues_layer.cpp)
target_include_directories(queues-layer PRIVATE src)
file(GLOB application_sources CONFIGURE_DEPENDS tests/application/*.cpp)
add_executable(test-application EXCLUDE_FROM_ALL ${application_sources})
# What tests/unpatched/record reads an unpatched driver with.
add_library(cache-reader MODULE EXCLUDE_FROM_ALL tests/unpatched/cache_reader.cpp)
foreach(target queues-layer test-application cache-reader)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)
endforeach()

add_subdirectory(src/programs/schema)

# These run for less time than it would take to optimise them.
foreach(target counter-layer queues-layer test-application)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
