# The GPU's plans are host code, and are built everywhere so that they are tested everywhere.
add_library(swsearch_align_kernels STATIC
    cpu/cpu_aligner.cpp cpu/cpu_scanner.cpp cpu/earliest_end.cpp cpu/job_plan.cpp cpu/lead_ins.cpp
    cpu/pair_aligner.cpp cpu/seed_area.cpp cpu/seed_scan.cpp cpu/simd.cpp cpu/thread_pool.cpp
    cpu/word_matrix.cpp cpu/word_reach.cpp
    ladder/arrangement.cpp ladder/bound_forecast.cpp ladder/framing_scanner.cpp ladder/ladder.cpp ladder/pass.cpp
    ladder/pieces.cpp ladder/request_part.cpp ladder/rising_floors.cpp ladder/seed_rung.cpp ladder/surroundings.cpp
    ladder/tracks.cpp ladder/word_rung.cpp
    scoring/framing.cpp scoring/matrices.cpp scoring/profile.cpp scoring/scoring.cpp scoring/words.cpp
    traceback/alignment_rules.cpp traceback/framing_aligner.cpp traceback/reference.cpp traceback/words.cpp
    cuda/align_plan.cpp cuda/pair_plan.cpp cuda/pass_plan.cpp cuda/row_table.cpp cuda/track_layout.cpp)
# It includes itself, once for each instruction set.
set_source_files_properties(cpu/simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# AddressSanitizer's tests check the vector kernels. The other sanitizers, and the builds with clang, save that time.
set_source_files_properties(cpu/simd.cpp PROPERTIES COMPILE_OPTIONS
    $<IF:$<CXX_COMPILER_ID:Clang>,-fno-sanitize=all,-fno-sanitize=undefined>)
# Only tests run the reference, and under a sanitizer they would do little else. The fuzzers still check it.
if(NOT SWSEARCH_FUZZ)
    set_source_files_properties(traceback/reference.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all;-U_GLIBCXX_ASSERTIONS")
endif()
target_include_directories(swsearch_align_kernels SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_link_libraries(swsearch_align_kernels PUBLIC Threads::Threads PRIVATE swsearch_fmt swsearch_openmp)

if(SWSEARCH_HAS_CUDA)
    target_sources(swsearch_align_kernels PRIVATE
        cuda/gpu_aligner.cpp cuda/gpu_scanner.cpp cuda/grid_sweeper.cpp cuda/memory.cpp cuda/piece_store.cpp
        cuda/precision.cpp cuda/seed_sweeper.cpp cuda/align_kernel.cu cuda/seed_kernel.cu
        cuda/int16_bound_kernels.cu cuda/int16_kernels.cu cuda/pair_kernels.cu cuda/portable_kernels.cu
        cuda/small_kernels.cu)
    target_link_libraries(swsearch_align_kernels PUBLIC CUDA::cudart_static)
endif()
