add_library(swsearch_search STATIC
    database.cpp gumbel_parameters.cpp hit_table.cpp hit_writer.cpp queries.cpp score_table.cpp search.cpp
    statistics.cpp workers.cpp $<IF:$<BOOL:${SWSEARCH_HAS_CUDA}>,gpu_worker.cpp,no_gpu_worker.cpp>)
target_link_libraries(swsearch_search
    PUBLIC swsearch_align_kernels swsearch_io swsearch_scheduler
    PRIVATE swsearch_fmt)
