add_library(swsearch_search STATIC
    chunk_scan.cpp chunk_stream.cpp database.cpp queries.cpp scan_task.cpp search.cpp search_plan.cpp
    frames.cpp genetic_code.cpp matrix_file.cpp method.cpp mode.cpp
    hosts/cluster.cpp hosts/remote_scan.cpp hosts/shared_database.cpp
    results/hit_alignment.cpp results/hit_table.cpp results/hit_writer.cpp results/saved_hits.cpp results/score_table.cpp
    resume/checkpoint.cpp resume/fingerprint.cpp resume/progress.cpp
    statistics/gumbel_parameters.cpp statistics/nucleotide_parameters.cpp statistics/simulation.cpp
    statistics/statistics.cpp
    cores.cpp workers.cpp $<IF:$<BOOL:${SWSEARCH_HAS_CUDA}>,gpu_worker.cpp,no_gpu_worker.cpp>)
target_compile_definitions(swsearch_search PUBLIC SWSEARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(swsearch_search
    PUBLIC swsearch_align_kernels swsearch_io swsearch_scheduler
    PRIVATE swsearch_fmt)
