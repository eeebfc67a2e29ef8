find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_library(phantomscope_gpu STATIC
    convex_bodies.cpp
    nesting.cpp
    projector.cpp
    spectrum.cpp
    host/host_backprojector.cpp
    host/host_images.cpp
    host/host_loops.cpp
    host/host_projector.cpp
    host/host_workspace.cpp
    host/simd_band.cpp
    iterative/sheet_layout.cpp
    views/workspace.cpp)
target_include_directories(phantomscope_gpu PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(phantomscope_gpu PUBLIC glm::glm fmt::fmt PRIVATE Eigen3::Eigen hwy::hwy TBB::tbb)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    # Most tests spend their time here. These checks would hold every small vector of the mathematics in memory, and
    # make it several times slower. ASan still checks each access, and UBSan the arithmetic.
    target_compile_options(phantomscope_gpu PRIVATE -O2 -fno-sanitize-address-use-after-scope
        -fno-sanitize=null,alignment,object-size,pointer-overflow)
endif()
# Without fused multiply-adds, the reference gives the same bits on the CPU and on CUDA and under any optimisation,
# and `stats` rounds as NumPy does.
set_source_files_properties(host/host_images.cpp host/host_projector.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# Without this, each complex product in the FFT is checked for infinities.
set_source_files_properties(host/host_backprojector.cpp PROPERTIES COMPILE_OPTIONS -fcx-limited-range)
# With this, rounding and square roots are single instructions.
set_property(SOURCE host/host_backprojector.cpp host/host_loops.cpp APPEND PROPERTY COMPILE_OPTIONS
    -fno-math-errno -fno-trapping-math)
# With these, a sum over a view is made in vectors. NaN and infinity keep their meaning.
set_source_files_properties(host/host_workspace.cpp PROPERTIES COMPILE_OPTIONS
    "-fassociative-math;-fno-signed-zeros;-fno-trapping-math;-fno-math-errno;-ffp-contract=off")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # GCC would otherwise copy a struct of vectors in halves, and each load of a whole one then waits for both.
    set_source_files_properties(host/simd_band.cpp PROPERTIES COMPILE_OPTIONS -mprefer-vector-width=256)
endif()

if(WITH_CUDA)
    list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
    set_source_files_properties(device/devices.cpp PROPERTIES
        COMPILE_DEFINITIONS "PHANTOMSCOPE_ARCHITECTURES=\"${architectures}\"")
    set_source_files_properties(device/device_projector.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
    set_source_files_properties(device/device_loops.cu device/fdk_kernels.cu PROPERTIES COMPILE_OPTIONS --prec-div=false)
    set_source_files_properties(device/set_up_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
    set_source_files_properties(device/image_kernels.cu device/reference_kernel.cu device/voxel_kernel.cu
        PROPERTIES COMPILE_OPTIONS --fmad=false)
    target_sources(phantomscope_gpu PRIVATE
        device/deep_kernels.cu
        device/device_backprojector.cpp
        device/device_images.cpp
        device/device_loops.cu
        device/device_model.cpp
        device/device_projector.cpp
        device/device_workspace.cu
        device/devices.cpp
        device/fdk_kernels.cu
        device/image_kernels.cu
        device/parallel_copy.cpp
        device/probe_kernel.cu
        device/reference_kernel.cu
        device/runtime.cpp
        device/set_up_kernels.cu
        device/staged_upload.cpp
        device/tile_kernels.cu
        device/trace_kernels.cu
        device/voxel_kernel.cu)
    target_link_libraries(phantomscope_gpu PRIVATE CUDA::cudart_static)
else()
    target_sources(phantomscope_gpu PRIVATE device/without_cuda.cpp)
endif()

if(PHANTOMSCOPE_WINDOW)
    add_library(phantomscope_interop STATIC)
    target_link_libraries(phantomscope_interop PUBLIC phantomscope_gpu)
    if(WITH_CUDA)
        target_sources(phantomscope_interop PRIVATE interop/texture_link.cpp)
        target_link_libraries(phantomscope_interop PRIVATE CUDA::cudart_static)
    else()
        target_sources(phantomscope_interop PRIVATE interop/without_cuda.cpp)
    endif()
endif()
