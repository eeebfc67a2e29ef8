find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
include(GoogleTest)
set(pytest ${TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider)

add_library(test_support STATIC support/accuracy.cpp)
target_link_libraries(test_support PUBLIC phantomscope_app GTest::gmock)

add_executable(core_tests
    app/editing_test.cpp
    app/export_test.cpp
    app/generate_test.cpp
    app/lessons_test.cpp
    app/memory_test.cpp
    app/queries_test.cpp
    app/scan_geometry_test.cpp
    app/scene_file_test.cpp
    gpu/exposure_test.cpp
    gpu/images_test.cpp
    gpu/launch_plan_test.cpp
    gpu/mixed_property_test.cpp
    gpu/per_ray_test.cpp
    gpu/preset_accuracy_test.cpp
    gpu/projector_test.cpp
    gpu/property_test.cpp
    gpu/reference_test.cpp
    gpu/shadow_test.cpp)
target_link_libraries(core_tests PRIVATE test_support hwy::hwy GTest::gtest_main)
precompile_headers(core_tests gmock/gmock.h random)
compile_by_folder(core_tests)
gtest_discover_tests(core_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)

add_subdirectory(app/compare)
add_subdirectory(app/exchange)
add_subdirectory(python)
add_subdirectory(fuzz)

add_executable(phantomscope-bench bench/main.cpp bench/export.cpp bench/largest_inputs.cpp bench/reconstruction.cpp bench/scaling.cpp)
target_link_libraries(phantomscope-bench PRIVATE phantomscope_app benchmark::benchmark hwy::hwy)
if(WITH_CUDA)
    target_sources(phantomscope-bench PRIVATE bench/baseline_kernels.cu)
    target_compile_definitions(phantomscope-bench PRIVATE WITH_CUDA)
    target_link_libraries(phantomscope-bench PRIVATE CUDA::cudart_static)
endif()
set_source_files_properties(bench/main.cpp gpu/per_ray_test.cpp PROPERTIES
    COMPILE_DEFINITIONS PHANTOMSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set(with_display ${CMAKE_CURRENT_SOURCE_DIR}/with-display)
set(programs PHANTOMSCOPE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(GLOB command_line_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS command_line_tests)
    cmake_path(GET file STEM name)
    add_test(NAME command_line.${name} COMMAND ${with_display} ${pytest} ${file})
    set_tests_properties(command_line.${name} PROPERTIES ENVIRONMENT ${programs})
endforeach()
add_test(NAME gpu_memory COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/cli/alone_gpu_memory.py)
set_tests_properties(gpu_memory PROPERTIES ENVIRONMENT ${programs} RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "SKIPPED")

if(PHANTOMSCOPE_WINDOW)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    add_executable(window_tests
        ui/window_fixture.cpp
        ui/about_test.cpp
        ui/check_test.cpp
        ui/detector_test.cpp
        ui/editing_test.cpp
        ui/effort_test.cpp
        ui/exchange_test.cpp
        ui/figures_test.cpp
        ui/files_test.cpp
        ui/leak_check_test.cpp
        ui/learn_test.cpp
        ui/lessons_test.cpp
        ui/manipulation_test.cpp
        ui/many_shapes_test.cpp
        ui/panes_test.cpp
        ui/safety_test.cpp
        ui/saving_test.cpp
        ui/worker_test.cpp)
    target_link_libraries(window_tests PRIVATE phantomscope_ui test_support Qt6::Test GTest::gtest_main)
    precompile_headers(window_tests gmock/gmock.h QTest QtWidgets)
    if(WITH_CUDA)
        # Last, because it leaves the process without a working card.
        target_sources(window_tests PRIVATE ui/gpu_fault.cu ui/gpu_loss_test.cpp)
    endif()
    add_library(thread_variable MODULE ui/thread_variable.cpp)
    add_dependencies(window_tests thread_variable)
    set_source_files_properties(ui/leak_check_test.cpp PROPERTIES
        COMPILE_DEFINITIONS THREAD_VARIABLE_LIBRARY="$<TARGET_FILE:thread_variable>")
    set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
    set_source_files_properties(ui/race_check.cpp PROPERTIES COMPILE_DEFINITIONS INVOKE_METHOD="${invoke}")
    if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
        target_sources(window_tests PRIVATE ui/leak_check.cpp)
        target_sources(phantomscope PRIVATE ui/leak_check.cpp)
    elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
        target_sources(window_tests PRIVATE ui/race_check.cpp)
        target_link_options(window_tests PRIVATE LINKER:--wrap=${invoke})
    endif()
    compile_by_folder(window_tests)
    set_target_properties(window_tests PROPERTIES CROSSCOMPILING_EMULATOR ${with_display})
    gtest_discover_tests(window_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
        TEST_FILTER -GpuLossTest.*Full*)
    gtest_discover_tests(window_tests TEST_FILTER GpuLossTest.*Full* DISCOVERY_TIMEOUT 60 PROPERTIES RUN_SERIAL ON)
    gtest_discover_tests(window_tests TEST_FILTER DetectorTest.Draws*:*KnownDrag*:ManipulationTest.*:PanesTest.Draws*
        TEST_SUFFIX .AtDoubleScale NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
        PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=2)

    # Never built: it gives the linter compile commands for the sources that only some configurations use.
    add_library(for_linter OBJECT EXCLUDE_FROM_ALL
        ../gpu/device/without_cuda.cpp
        ../gpu/interop/without_cuda.cpp
        fuzz/main.cpp
        ui/leak_check.cpp
        ui/race_check.cpp)
    target_link_libraries(for_linter PRIVATE phantomscope_ui)
    # clang-tidy comes without the sanitizers' headers, so it reads the compiler's.
    list(TRANSFORM CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -idirafter OUTPUT_VARIABLE compiler_headers)
    target_compile_options(for_linter PRIVATE ${compiler_headers})
endif()
