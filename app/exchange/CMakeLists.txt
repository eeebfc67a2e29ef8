find_package(pugixml REQUIRED)

target_sources(phantomscope_app PRIVATE
    angle_list.cpp
    astra_vectors.cpp
    bodies.cpp
    convert.cpp
    file_kind.cpp
    forbild_blocks.cpp
    forbild_macros.cpp
    forbild_reader.cpp
    forbild_tokens.cpp
    forbild_writer.cpp
    frames.cpp
    geometry_file.cpp
    import.cpp
    latex_writer.cpp
    number_rows.cpp
    overlap_rules.cpp
    phantom_rules.cpp
    rtk_geometry.cpp
    rtk_geometry_reader.cpp
    table_layout.cpp
    table_reader.cpp
    table_writer.cpp
    text.cpp
    tomophantom_reader.cpp
    trajectory_fit.cpp
    units.cpp)
target_link_libraries(phantomscope_app PRIVATE pugixml::pugixml)
