add_library(swsearch_api_objects OBJECT bridge.cpp contents.cpp swsearch.cpp)
target_link_libraries(swsearch_api_objects PRIVATE swsearch_search swsearch_fmt)

# For the Python module and the tests.
add_library(swsearch_api_static STATIC)
target_link_libraries(swsearch_api_static PRIVATE swsearch_api_objects)

add_library(swsearch_api SHARED)
add_library(swsearch::search ALIAS swsearch_api)
set_target_properties(swsearch_api PROPERTIES
    EXPORT_NAME search OUTPUT_NAME swsearch VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(swsearch_api PUBLIC cxx_std_20)
target_sources(swsearch_api PUBLIC FILE_SET HEADERS FILES swsearch.hpp)
target_link_libraries(swsearch_api PRIVATE swsearch_api_objects)
# Everything else is private.
target_link_options(swsearch_api PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS swsearch_api EXPORT search LIBRARY COMPONENT libraries FILE_SET HEADERS COMPONENT libraries)
install(EXPORT search NAMESPACE swsearch:: DESTINATION ${package_folder} COMPONENT libraries)
