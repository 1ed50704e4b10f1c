cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(hashsoc_benchmark)

file(GLOB sources *.c)
target_sources(app PRIVATE ${sources})
