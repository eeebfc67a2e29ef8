cmake_minimum_required(VERSION 3.25)
project(Phantomscope VERSION 0.1.0 LANGUAGES C CXX)

option(PHANTOMSCOPE_CUDA "Build the CUDA projector when a toolkit is found" ON)
option(PHANTOMSCOPE_WINDOW "Build the window, which needs Qt" ON)
option(PHANTOMSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(PHANTOMSCOPE_UNITY "Compile each folder as one source: faster from scratch, slower after one edit" ON)
option(PHANTOMSCOPE_PYTHON "With the tests, build and test the Python module" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

set(cxx_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor -Woverloaded-virtual
    -Wold-style-cast -Wno-sign-conversion -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_warnings}>")

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address,undefined" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # A bad pointer stops the program with SIGILL. A message for each use of a pointer would take a fifth of the build,
    # and most of each program's start.
    add_compile_options(-fsanitize-trap=null,alignment,object-size,pointer-overflow,nonnull-attribute)
endif()

# Parsing these is half of the time that a source takes.
function(precompile_headers target)
    set(headers algorithm cmath filesystem functional map memory optional span string vector
        fmt/format.h glm/glm.hpp ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Sets a lower level for code that holds no hot loop, such as tests and the parsing of flags. It compiles much sooner.
function(optimise_in_release target level)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${level}>)
endfunction()

# Adds every .cpp file under these folders to the target.
function(add_folders target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    target_sources(${target} PRIVATE ${sources})
endfunction()

# Compiles each folder's sources as one, so that its headers are parsed once. Names in the anonymous namespaces of a
# folder must therefore differ. Call it when the target has all of its sources.
function(compile_by_folder target)
    if(NOT PHANTOMSCOPE_UNITY)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} folder)
        # Clang's analyser looks into the included sources only if the name has this word.
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_UnifiedSource)
    endforeach()
endfunction()

include(gpu/FindToolkit.cmake)

add_subdirectory(gpu)
add_subdirectory(resources)
add_subdirectory(app)
if(PHANTOMSCOPE_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Concurrent Widgets OpenGLWidgets Svg)
    add_subdirectory(ui)
endif()
if(PHANTOMSCOPE_TESTS)
    # Debian's packages of NumPy and pytest belong to its own interpreter, which need not be the first on PATH.
    find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
    set(Python_EXECUTABLE ${TEST_PYTHON})
endif()
# SKBUILD is set when pip builds a wheel.
if(SKBUILD OR (PHANTOMSCOPE_TESTS AND PHANTOMSCOPE_PYTHON))
    add_subdirectory(app/python)
endif()
if(PHANTOMSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(SKBUILD)
    install(TARGETS phantomscope-cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
    if(PHANTOMSCOPE_WINDOW)
        install(TARGETS phantomscope DESTINATION ${SKBUILD_SCRIPTS_DIR})
    endif()
else()
    add_subdirectory(resources/package)
endif()
