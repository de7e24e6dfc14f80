# The files that are generated from the descriptions of the JSON, and are committed. Building the
# target `schema` writes them anew, and a unit test fails while they are stale.
add_library(schema-writers STATIC EXCLUDE_FROM_ALL documents.cpp json_schema.cpp records.cpp
                                                   typescript.cpp)
target_link_libraries(schema-writers PUBLIC shaderlens-library)
target_compile_definitions(schema-writers PRIVATE CHECKOUT="${PROJECT_SOURCE_DIR}")

add_executable(write-schema EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(write-schema PRIVATE schema-writers)
add_custom_target(schema COMMAND write-schema)

if(TARGET unit-tests)
  target_link_libraries(unit-tests PRIVATE schema-writers)
endif()
