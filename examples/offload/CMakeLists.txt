cmake_minimum_required(VERSION 3.25)
project(offload LANGUAGES CXX CUDA)

find_package(swsearch REQUIRED COMPONENTS scheduler cuda)
add_executable(offload offload.cu)
set_target_properties(offload PROPERTIES CUDA_STANDARD 20)
target_link_libraries(offload PRIVATE swsearch::scheduler)
