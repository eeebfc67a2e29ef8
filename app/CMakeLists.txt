find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF 4.5 REQUIRED)

add_library(phantomscope_app STATIC
    formats/files.cpp
    formats/foreign_format.cpp
    formats/idle_overrides.cpp
    formats/json_entry.cpp
    formats/json_text.cpp
    formats/metadata.cpp
    formats/metaimage_writer.cpp
    formats/png_writer.cpp
    formats/presets.cpp
    formats/raw_writers.cpp
    formats/scene_file.cpp
    formats/scene_json.cpp
    formats/scene_overrides.cpp
    formats/shape_text.cpp
    formats/stack_formats.cpp
    formats/tiff_writer.cpp
    generate/names.cpp
    generate/patterns.cpp
    generate/random_fill.cpp
    generate/random_scene.cpp
    generate/test_objects.cpp
    generate/transforms.cpp
    jobs/backend.cpp
    jobs/detector_rows.cpp
    jobs/doctor.cpp
    jobs/export.cpp
    jobs/export_plan.cpp
    jobs/finite_check.cpp
    jobs/memory.cpp
    jobs/stack.cpp
    queries/blank_view.cpp
    queries/edge_tracer.cpp
    queries/grid_sampling.cpp
    queries/notes.cpp
    queries/outline.cpp
    queries/pick.cpp
    queries/ray_sum.cpp
    queries/rays.cpp
    queries/slice.cpp
    scene/field_place.cpp
    scene/fields.cpp
    scene/scan_geometry.cpp
    scene/shape_edit.cpp
    scene/spelling.cpp
    scene/view_selection.cpp)
target_compile_definitions(phantomscope_app PUBLIC PHANTOMSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(phantomscope_app
    PUBLIC phantomscope_gpu
    PRIVATE phantomscope_presets nlohmann_json::nlohmann_json PNG::PNG TIFF::TIFF Threads::Threads)
precompile_headers(phantomscope_app nlohmann/json.hpp)

add_library(phantomscope_boundary STATIC cli/boundary.cpp)
target_link_libraries(phantomscope_boundary PUBLIC phantomscope_app CLI11::CLI11)

add_executable(phantomscope-cli
    cli/command_steps.cpp
    cli/commands.cpp
    cli/compare_command.cpp
    cli/convert_command.cpp
    cli/flags.cpp
    cli/main.cpp
    cli/output.cpp
    cli/progress_bar.cpp
    cli/reconstruct_command.cpp
    cli/stats_command.cpp)
target_link_libraries(phantomscope-cli PRIVATE phantomscope_boundary nlohmann_json::nlohmann_json)

add_subdirectory(compare)
add_subdirectory(exchange)
add_subdirectory(lessons)
add_subdirectory(reconstruction)
add_subdirectory(requests)
add_subdirectory(stacks)
compile_by_folder(phantomscope_app)
compile_by_folder(phantomscope-cli)
