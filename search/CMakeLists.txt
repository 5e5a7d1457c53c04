add_library(swsearch_search STATIC
    hit_rules.cpp ranking.cpp search.cpp search_plan.cpp
    align/cpu_aligner.cpp align/regions.cpp
    database/chunk_stream.cpp database/database_sources.cpp database/entry_filter.cpp
    database/file_database.cpp database/loaded_database.cpp
    engine/cores.cpp engine/engine.cpp engine/workers.cpp
    $<IF:$<BOOL:${SWSEARCH_HAS_CUDA}>,engine/gpu_worker.cpp,engine/no_gpu_worker.cpp>
    options/option_table.cpp options/option_values.cpp options/path_checks.cpp options/search_words.cpp
    options/tasks.cpp
    profiles/column_counts.cpp profiles/profile_maker.cpp profiles/rounds.cpp
    query/batches.cpp query/frames.cpp query/genetic_code.cpp query/letter_census.cpp query/matrix_file.cpp
    query/method.cpp query/mode.cpp query/queries.cpp
    resume/checkpoint.cpp resume/earlier_versions.cpp resume/fingerprint.cpp resume/progress.cpp
    resume/progress_keeper.cpp resume/saved_candidates.cpp
    scan/candidate_table.cpp scan/chunk_scan.cpp scan/scan.cpp scan/scan_task.cpp scan/score_table.cpp
    scan/summary.cpp scan/target_copies.cpp
    select/measures.cpp select/selection.cpp select/selector.cpp
    sinks/a3m_folder.cpp sinks/file_output.cpp sinks/hit_rows.cpp sinks/pair_coverage.cpp sinks/report_sink.cpp
    statistics/composition.cpp statistics/dust.cpp statistics/gumbel_parameters.cpp
    statistics/nucleotide_parameters.cpp statistics/simulation.cpp statistics/statistics.cpp)
target_compile_definitions(swsearch_search PUBLIC SWSEARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(swsearch_search
    PUBLIC swsearch_align_kernels swsearch_io swsearch_scheduler
    PRIVATE swsearch_fmt)

# A library of its own, so that the linker keeps the search from calling it.
add_library(swsearch_hosts STATIC hosts/cluster.cpp hosts/remote_scan.cpp hosts/shared_database.cpp)
target_link_libraries(swsearch_hosts PUBLIC swsearch_search PRIVATE swsearch_fmt)
