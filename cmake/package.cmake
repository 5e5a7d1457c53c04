# What find_package(swsearch) finds.
include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/swsearch-config.cmake.in swsearch-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(swsearch-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/swsearch-config.cmake ${PROJECT_BINARY_DIR}/swsearch-config-version.cmake
    DESTINATION ${package_folder} COMPONENT libraries)
