# Sets SWSEARCH_HAS_CUDA.
set(SWSEARCH_HAS_CUDA OFF)
if(SWSEARCH_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
endif()

if(SWSEARCH_CUDA AND CMAKE_CUDA_COMPILER)
    set(SWSEARCH_HAS_CUDA ON)
    # Code runs on the later cards of its generation, such as sm_86 and sm_89. For the rest the driver compiles the
    # newest PTX that is not too new: that of 80 for Jetson's sm_87, and that of 90 for cards to come.
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80 90 100-real 120-real)
    endif()
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    # The CMake of Debian 12 does not know this flag yet.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    find_package(CUDAToolkit 12.8 REQUIRED)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
else()
    message(STATUS "swsearch: building for the CPU alone, without CUDA")
endif()
