# Enables CUDA when a toolkit of version 12 or later is installed and works with this system, and sets WITH_CUDA.
set(WITH_CUDA OFF)
if(NOT PHANTOMSCOPE_CUDA)
    return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
set(toolkit_version 0)
if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
    if(nvcc_banner MATCHES "release ([0-9.]+)")
        set(toolkit_version ${CMAKE_MATCH_1})
    endif()
endif()
if(toolkit_version VERSION_LESS 12)
    unset(CMAKE_CUDA_COMPILER CACHE)
    message(NOTICE "No CUDA toolkit of version 12 or later was found, so this build projects on the CPU. "
        "For an NVIDIA card, see docs/install.md.")
    return()
endif()

# Left to itself, nvcc takes the gcc on the path, whatever compiles the rest. conda-forge's nvcc is told already.
if(DEFINED ENV{CUDAHOSTCXX})
    set(CMAKE_CUDA_HOST_COMPILER $ENV{CUDAHOSTCXX})
elseif(DEFINED ENV{CXX} AND NOT CMAKE_CUDA_HOST_COMPILER AND NOT "$ENV{NVCC_PREPEND_FLAGS}" MATCHES "-ccbin")
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()

# An nvcc rejects a GCC or a glibc that is newer than itself, and enable_language would stop at that.
set(trial ${CMAKE_CUDA_COMPILER} -std=c++20 -c trial.cu)
if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND trial -ccbin=${CMAKE_CUDA_HOST_COMPILER})
endif()
separate_arguments(own_flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
list(APPEND trial ${own_flags})
if(NOT PHANTOMSCOPE_PASSED_TRIAL STREQUAL "${trial};${toolkit_version}")
    set(folder ${PROJECT_BINARY_DIR}/cuda-trial)
    file(WRITE ${folder}/trial.cu "#include <algorithm>\n#include <cmath>\n#include <memory>\n#include <span>\n"
        "__global__ void root(float* value) { *value = std::sqrt(*value); }\n")
    execute_process(COMMAND ${trial} WORKING_DIRECTORY ${folder} RESULT_VARIABLE failed
        OUTPUT_FILE ${folder}/errors.txt ERROR_FILE ${folder}/errors.txt)
    if(failed)
        unset(CMAKE_CUDA_COMPILER CACHE)
        message(NOTICE "CUDA ${toolkit_version} cannot compile with this system's compiler and headers "
            "(${folder}/errors.txt), so this build projects on the CPU. For an NVIDIA card, see docs/install.md.")
        return()
    endif()
    set(PHANTOMSCOPE_PASSED_TRIAL "${trial};${toolkit_version}" CACHE INTERNAL "")
endif()

# Architectures that this toolkit does not know are forgotten, so that they break neither this build nor the next.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES $ENV{CUDAARCHS} CACHE STRING "CUDA architectures")
endif()
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known)
string(REGEX MATCHALL "[0-9]+" known "${known}")
string(REGEX MATCHALL "[0-9]+" unknown "${CMAKE_CUDA_ARCHITECTURES}")
list(REMOVE_ITEM unknown ${known})
if(unknown)
    list(JOIN unknown ", " unknown)
    message(NOTICE "CUDA ${toolkit_version} cannot compile for architecture ${unknown}, so this build is for the "
        "usual ones. Cards below 75, such as the GTX 10xx, need CUDA 12; see docs/install.md.")
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
endif()

# Machine code for each major architecture. The PTX of the first and the last serves every other card.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    if(toolkit_version VERSION_GREATER_EQUAL 13)
        set(usual 75 80-real 90-real 100-real 120)
    elseif(toolkit_version VERSION_GREATER_EQUAL 12.8)
        set(usual 60 70-real 80-real 90-real 100-real 120)
    else()
        set(usual 60 70-real 80-real 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${usual} CACHE STRING "CUDA architectures")
endif()

enable_language(CUDA)
block(SCOPE_FOR VARIABLES)
    # If a project requires 3.25, CMake 3.25.1 marks nvToolsExt as deprecated, and fails on a toolkit that lacks it.
    set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
    find_package(CUDAToolkit REQUIRED)
endblock()
# CMake 3.25 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
# 20012 is nvcc's remark on GLM's defaulted constructors.
set(cuda_options --diag-suppress=20012 --expt-relaxed-constexpr -Wno-deprecated-gpu-targets
    -Xcompiler=-Wall,-Wextra,-Wshadow $<$<CONFIG:Debug>:-G>)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
set(WITH_CUDA ON)
