target_sources(phantomscope_app PRIVATE
    angular_coverage.cpp
    beam_layout.cpp
    blank_views.cpp
    dead_cells.cpp
    flat_field.cpp
    measured_views.cpp
    phantom_checks.cpp
    reconstructed_slice.cpp
    reconstruction.cpp
    redundancy.cpp
    scan_checks.cpp
    sinogram.cpp
    stack_profile.cpp)
