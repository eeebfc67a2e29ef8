target_sources(phantomscope_app PRIVATE
    comparison.cpp
    conversion.cpp
    output_files.cpp
    reconstruction.cpp
    recorded_geometry_check.cpp
    scene_input.cpp
    stack_input.cpp
    stack_values.cpp
    steps.cpp
    voxelization.cpp)
