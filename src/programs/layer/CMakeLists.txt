# The Vulkan layer of `record`, which the set-up builds on first use. It is loaded into any
# application, so it needs only the C library, and shows only one symbol.
find_program(python python3 REQUIRED)
find_file(vulkan_registry share/vulkan/registry/vk.xml REQUIRED)
find_file(vulkan_header vulkan/vulkan_core.h REQUIRED)
set(generated ${CMAKE_BINARY_DIR}/generated/layer)
add_custom_command(
  OUTPUT ${generated}/vulkan.hpp ${generated}/vulkan.inc
  COMMAND ${python} -I ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${vulkan_registry} ${vulkan_header}
          ${generated}
  DEPENDS generate.py ${vulkan_registry})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The generated code is a unit of its own, so that two cores can share the work.
set_source_files_properties(api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(shaderlens-layer MODULE EXCLUDE_FROM_ALL ${sources} ${generated}/vulkan.hpp)
target_include_directories(shaderlens-layer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(shaderlens-layer SYSTEM PRIVATE ${generated})
target_link_libraries(shaderlens-layer PRIVATE nlohmann_json::nlohmann_json)
target_link_options(shaderlens-layer PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--no-undefined,-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(shaderlens-layer PROPERTIES CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/shaderlens)
