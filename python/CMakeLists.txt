# nanobind is a package of the Python that the module is for.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
    message(FATAL_ERROR "${Python_EXECUTABLE} has no nanobind. Install it, or name another with -DPython_EXECUTABLE.")
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(_core PRIVATE swsearch_api_static)
# Other modules bring their own CUDA runtime and C++ libraries, which must not meet ours.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map
    $<$<BOOL:${SWSEARCH_PORTABLE}>:-static-libstdc++>)
# Our warnings are not for nanobind's own sources.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets _core)
set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -w)
set_target_properties(${targets} PROPERTIES UNITY_BUILD OFF)

# The package can be imported from this folder of the build.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY swsearch)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/swsearch)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} swsearch/*.py swsearch/*.pyi swsearch/py.typed)
foreach(source IN LISTS sources)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()

if(SKBUILD)
    # A conda environment's libraries are not on the default path.
    set_target_properties(_core swsearch PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS _core DESTINATION swsearch COMPONENT python)
    install(TARGETS swsearch DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
