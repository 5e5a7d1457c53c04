add_library(swsearch_align_kernels STATIC
    nucleotide_matrix.cpp pieces.cpp profile.cpp protein_matrices.cpp reference.cpp scoring.cpp tracks.cpp
    cpu/cpu_scanner.cpp cpu/pair_aligner.cpp cpu/round_plan.cpp cpu/simd.cpp cpu/thread_pool.cpp)
target_include_directories(swsearch_align_kernels SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_link_libraries(swsearch_align_kernels PUBLIC Threads::Threads PRIVATE swsearch_fmt)

if(SWSEARCH_HAS_CUDA)
    target_sources(swsearch_align_kernels PRIVATE
        cuda/gpu_scanner.cpp cuda/pass_plan.cpp cuda/precision.cpp
        cuda/int16_kernels.cu cuda/portable_kernels.cu cuda/small_kernels.cu)
    target_link_libraries(swsearch_align_kernels PUBLIC CUDA::cudart_static)
endif()
