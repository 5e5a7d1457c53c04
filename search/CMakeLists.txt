add_library(swsearch_search STATIC
    chunk_scan.cpp chunk_stream.cpp database.cpp queries.cpp scan_task.cpp search.cpp search_plan.cpp
    checkpoint.cpp fingerprint.cpp progress.cpp saved_hits.cpp
    cluster.cpp remote_scan.cpp shared_database.cpp
    frames.cpp genetic_code.cpp matrix_file.cpp method.cpp mode.cpp
    gumbel_parameters.cpp nucleotide_parameters.cpp simulation.cpp statistics.cpp
    hit_alignment.cpp hit_table.cpp hit_writer.cpp score_table.cpp
    cores.cpp workers.cpp $<IF:$<BOOL:${SWSEARCH_HAS_CUDA}>,gpu_worker.cpp,no_gpu_worker.cpp>)
target_compile_definitions(swsearch_search PUBLIC SWSEARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(swsearch_search
    PUBLIC swsearch_align_kernels swsearch_io swsearch_scheduler
    PRIVATE swsearch_fmt)
