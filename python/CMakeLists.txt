# The Python package, which pip builds. It holds a whole installation, in `_product`, and binds that
# as any other user of the library would.
cmake_minimum_required(VERSION 3.26)

include(../package/toolchain.cmake)
set(product ${CMAKE_BINARY_DIR}/shaderlens/_product)
execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../setup/provision install ${product}
                COMMAND_ERROR_IS_FATAL ANY)

project(shaderlens-python LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
find_package(shaderlens CONFIG REQUIRED PATHS ${product} NO_DEFAULT_PATH)

# Debian's Python headers include one that is outside our compiler's system root.
add_compile_options(-idirafter /usr/include)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(shaderlens STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${sources}
                    ../package/older_runtime.cpp)
target_compile_options(shaderlens PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
set_target_properties(shaderlens PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(../package/older_runtime.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(shaderlens PRIVATE shaderlens::shaderlens)
set_target_properties(
  shaderlens PROPERTIES OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/shaderlens
                        INSTALL_RPATH "$ORIGIN/_product/lib;$ORIGIN/_product/lib/shaderlens")
nanobind_add_stub(stubs MODULE shaderlens OUTPUT __init__.pyi MARKER_FILE py.typed
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stubs.txt
                  PYTHON_PATH ${CMAKE_BINARY_DIR} DEPENDS shaderlens)

install(TARGETS shaderlens DESTINATION shaderlens)
install(FILES __main__.py ${CMAKE_BINARY_DIR}/__init__.pyi ${CMAKE_BINARY_DIR}/py.typed
        DESTINATION shaderlens)
file(GLOB_RECURSE nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/LICENSE)
install(FILES ${nanobind_licence} DESTINATION shaderlens/_product/share/doc/shaderlens/licences/nanobind)
install(DIRECTORY ${product} DESTINATION shaderlens USE_SOURCE_PERMISSIONS)
