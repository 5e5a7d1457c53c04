find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(scheduler_tests
    balance_test.cpp cache_test.cpp jobs_test.cpp relay_test.cpp streaming_test.cpp task_buffer_test.cpp
    threads_test.cpp)
target_link_libraries(scheduler_tests PRIVATE swsearch::scheduler GTest::gmock GTest::gtest_main)
target_compile_options(scheduler_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
gtest_discover_tests(scheduler_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 120)

if(SWSEARCH_HAS_CUDA)
    target_sources(scheduler_tests PRIVATE gpu_test.cu)
    set_target_properties(scheduler_tests PROPERTIES CUDA_ARCHITECTURES 75)
endif()
