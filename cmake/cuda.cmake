# Sets SWSEARCH_HAS_CUDA.
set(SWSEARCH_HAS_CUDA OFF)
if(SWSEARCH_CUDA)
    set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
    include(CheckLanguage)
    check_language(CUDA)
endif()

if(SWSEARCH_CUDA AND CMAKE_CUDA_COMPILER)
    set(SWSEARCH_HAS_CUDA ON)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    string(REGEX MATCH "[0-9]+\\.[0-9]+" nvcc_version "${nvcc_version}")
    if(nvcc_version VERSION_LESS 12.2)
        message(FATAL_ERROR "swsearch needs CUDA 12.2 or later, and ${CMAKE_CUDA_COMPILER} is ${nvcc_version}. "
            "Name another with -DCMAKE_CUDA_COMPILER, or build for the CPU alone with -DSWSEARCH_CUDA=OFF.")
    endif()

    # Conda's nvcc sets this to all cards since sm_50, and the kernels need sm_70.
    if("$ENV{CUDAARCHS}" MATCHES "^[56][0-9](-real)?;")
        unset(ENV{CUDAARCHS})
    endif()
    # Code runs on the later cards of its generation, such as sm_86 and sm_89. For the rest the driver compiles the
    # newest PTX that is not too new: that of 80 for Jetson's sm_87, and that of 90 for cards to come.
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
        foreach(architecture 70-real 75-real 80 90 100-real 120-real)
            string(REPLACE -real "" number ${architecture})
            if(known MATCHES "sm_${number}")
                list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture})
            endif()
        endforeach()
    endif()
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    # The CMake of Debian 12 does not know this flag yet.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    # If it is the required one, that CMake also fails on a toolkit without nvToolsExt, as CUDA 13 is.
    set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
    find_package(CUDAToolkit 12.2 REQUIRED)
    set(CMAKE_MINIMUM_REQUIRED_VERSION 3.25)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
    if(nvcc_version VERSION_LESS 13)
        # CUDA 12 warns of sm_70, and compresses only PTX unless it is asked.
        add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets;-Xfatbin=-compress-all>")
    endif()
    message(STATUS "swsearch: building with CUDA ${nvcc_version} for ${CMAKE_CUDA_ARCHITECTURES}")
else()
    message(STATUS "swsearch: building for the CPU alone, without CUDA")
endif()
