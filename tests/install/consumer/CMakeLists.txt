cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

find_package(finetooth REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE finetooth::finetooth)
