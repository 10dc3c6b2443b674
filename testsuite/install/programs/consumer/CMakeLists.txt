# A project that uses an installed Parlance.
cmake_minimum_required(VERSION 3.16)
project(Consumer C CXX)
set(WANTED 0.1 CACHE STRING "The version to ask for")
find_package(Parlance ${WANTED} REQUIRED)

add_executable(consumer main.c total.cpp)
target_link_libraries(consumer PRIVATE Parlance::header)
parlance_instrument(consumer)
parlance_instrument(consumer) # A second call changes nothing.

add_custom_target(version ALL COMMAND Parlance::parlance --version > version.txt)
