cmake_minimum_required(VERSION 3.25)
project(swsearch VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(SWSEARCH_CUDA "Build the GPU back end if the CUDA Toolkit is found" ON)
option(SWSEARCH_TESTS "Build the tests" OFF)

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>")

add_subdirectory(align_kernels)
add_subdirectory(io)
add_subdirectory(scheduler)
add_subdirectory(search)
add_subdirectory(app)

if(SWSEARCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
