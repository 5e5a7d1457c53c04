add_library(swsearch_scheduler STATIC
    balance.cpp dependencies.cpp dispatcher.cpp jobs.cpp local_device.cpp proxy.cpp region_cache.cpp relay.cpp
    scheduler.cpp task_buffer.cpp timeline.cpp usage.cpp)
add_library(swsearch::scheduler ALIAS swsearch_scheduler)
set_target_properties(swsearch_scheduler PROPERTIES EXPORT_NAME scheduler)
target_compile_features(swsearch_scheduler PUBLIC cxx_std_20)
target_link_libraries(swsearch_scheduler
    PUBLIC Threads::Threads
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set(headers
    channel.hpp clock.hpp device.hpp errors.hpp jobs.hpp local_device.hpp mailbox.hpp message.hpp options.hpp proxy.hpp
    region.hpp relay.hpp scheduler.hpp simulated_device.hpp task.hpp timeline.hpp usage.hpp worker_thread.hpp)
if(SWSEARCH_HAS_CUDA)
    list(APPEND headers cuda_device.hpp offload.cuh)
    target_sources(swsearch_scheduler PRIVATE cuda_device.cpp)
    target_link_libraries(swsearch_scheduler PUBLIC CUDA::cudart_static)
endif()
target_sources(swsearch_scheduler PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${headers})

install(TARGETS swsearch_scheduler EXPORT scheduler
    ARCHIVE COMPONENT libraries
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/swsearch COMPONENT libraries)
install(EXPORT scheduler NAMESPACE swsearch:: DESTINATION ${package_folder} COMPONENT libraries)

if(MPI_FOUND)
    add_library(swsearch_mpi STATIC mpi_network.cpp)
    add_library(swsearch::mpi ALIAS swsearch_mpi)
    set_target_properties(swsearch_mpi PROPERTIES EXPORT_NAME mpi)
    target_sources(swsearch_mpi PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES mpi_network.hpp)
    target_link_libraries(swsearch_mpi PUBLIC swsearch_scheduler PRIVATE MPI::MPI_CXX)
    install(TARGETS swsearch_mpi EXPORT mpi
        ARCHIVE COMPONENT libraries
        FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/swsearch COMPONENT libraries)
    install(EXPORT mpi NAMESPACE swsearch:: DESTINATION ${package_folder} COMPONENT libraries)
endif()
