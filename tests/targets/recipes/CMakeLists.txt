cmake_minimum_required(VERSION 3.18)
project(app C)

find_program(DABIAO_GEN dabiao-gen REQUIRED)
set(values "${CMAKE_CURRENT_SOURCE_DIR}/primes.txt")
set(tables "${CMAKE_CURRENT_BINARY_DIR}/tables")
add_custom_command(
    OUTPUT "${tables}/primes.h"
    COMMAND "${DABIAO_GEN}" pack "${values}" --lang c --name primes -o "${tables}/primes.h"
    DEPENDS "${values}" "${DABIAO_GEN}"
    VERBATIM)

add_executable(app main.c "${tables}/primes.h")
target_include_directories(app PRIVATE "${tables}")
