add_library(swsearch_search STATIC
    rounds.cpp search.cpp
    align/align_task.cpp align/aligner.cpp align/device_aligner.cpp
    context/context_model.cpp
    database/chunk_stream.cpp database/edited_records.cpp database/entry_filter.cpp database/file_database.cpp
    database/loaded_database.cpp
    engine/cores.cpp engine/engine.cpp engine/workers.cpp
    letters/frames.cpp letters/letter_census.cpp
    options/option_table.cpp options/option_values.cpp options/request.cpp
    output/destination.cpp output/hit_rows.cpp output/profile_table.cpp output/report_sink.cpp
    plan/batches.cpp plan/calibration.cpp plan/hit_rules.cpp plan/matrix_file.cpp plan/method.cpp
    plan/profile_maker.cpp plan/queries.cpp plan/search_plan.cpp
    request/path_checks.cpp
    resume/checkpoint.cpp resume/fingerprint.cpp resume/progress.cpp resume/progress_keeper.cpp
    scan/candidate_table.cpp scan/chunk_scan.cpp scan/collector.cpp scan/saved_candidates.cpp scan/scan.cpp
    scan/scan_task.cpp
    select/culling.cpp select/measures.cpp select/selection.cpp select/selector.cpp
    statistics/composition.cpp statistics/dust.cpp statistics/gumbel_parameters.cpp statistics/nucleotide_parameters.cpp
    statistics/simulation.cpp statistics/statistics.cpp
    $<IF:$<BOOL:${SWSEARCH_HAS_CUDA}>,engine/gpu_worker.cpp,engine/no_gpu_worker.cpp>)
set(model ${CMAKE_CURRENT_SOURCE_DIR}/context/model.bin)
set_source_files_properties(context/context_model.cpp PROPERTIES
    COMPILE_DEFINITIONS SWSEARCH_MODEL_PATH="${model}" OBJECT_DEPENDS ${model})
target_compile_definitions(swsearch_search PUBLIC SWSEARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(swsearch_search
    PUBLIC swsearch_align_kernels swsearch_io swsearch_scheduler
    PRIVATE swsearch_fmt swsearch_openmp)

# A library of its own, so that the linker keeps the search from calling it.
add_library(swsearch_hosts STATIC hosts/cluster.cpp hosts/remote_tasks.cpp hosts/shared_database.cpp)
target_link_libraries(swsearch_hosts PUBLIC swsearch_search PRIVATE swsearch_fmt)
