add_library(swsearch_scheduler STATIC dispatcher.cpp scheduler.cpp task_buffer.cpp timeline.cpp)
target_link_libraries(swsearch_scheduler PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

if(SWSEARCH_HAS_CUDA)
    target_sources(swsearch_scheduler PRIVATE cuda_device.cpp)
    target_link_libraries(swsearch_scheduler PUBLIC CUDA::cudart_static)
endif()
