# `cmake --install`. The folders are fixed, since the library finds its tools from its own place.
include(CMakePackageConfigHelpers)

# An installation by root uses the cache of whoever configured the build.
execute_process(COMMAND bash -c [[eval "$("$0" paths)" && echo "$cache"]]
                        ${PROJECT_SOURCE_DIR}/setup/provision
                OUTPUT_VARIABLE cache OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(provision ${CMAKE_COMMAND} -E env SHADERLENS_CACHE=${cache} ${PROJECT_SOURCE_DIR}/setup/provision)
add_custom_target(bundled-tools ALL COMMAND ${provision} tools USES_TERMINAL VERBATIM)
add_custom_target(installed-programs ALL)
add_dependencies(installed-programs shaderlens shaderlens-worker shaderlens-runner shaderlens-layer)

# `./run` builds only what it needs.
install(CODE "
  set(ENV{PATH} \"${CMAKE_PREFIX_PATH}/bin:\$ENV{PATH}\")
  execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${CMAKE_BINARY_DIR}]]
                          --target installed-programs COMMAND_ERROR_IS_FATAL ANY)")

install(TARGETS shaderlens shaderlens-shared EXPORT shaderlens
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS shaderlens-worker shaderlens-glslang shaderlens-runner shaderlens-layer
        DESTINATION libexec/shaderlens)
install(PROGRAMS package/provision DESTINATION libexec/shaderlens)
install(FILES setup/steps.sh setup/dxc.sh DESTINATION libexec/shaderlens)
install(DIRECTORY include/shaderlens DESTINATION include)
install(DIRECTORY docs examples DESTINATION share/doc/shaderlens)
install(FILES CHANGELOG.md LICENSE NOTICES.md README.md DESTINATION share/doc/shaderlens)
install(FILES data/result.schema.json DESTINATION share/shaderlens)

write_basic_package_version_file(shaderlensConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT shaderlens NAMESPACE shaderlens:: FILE shaderlensTargets.cmake
        DESTINATION lib/cmake/shaderlens)
install(FILES package/shaderlensConfig.cmake package/shaderlensCheck.cmake
              ${CMAKE_BINARY_DIR}/shaderlensConfigVersion.cmake DESTINATION lib/cmake/shaderlens)

install(CODE "set(provision [[${provision}]])")
install(SCRIPT package/finish.cmake)
