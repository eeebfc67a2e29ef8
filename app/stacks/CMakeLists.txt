find_package(ZLIB REQUIRED)

target_sources(phantomscope_app PRIVATE
    array_reader.cpp
    bytes.cpp
    metaimage_header.cpp
    metaimage_reader.cpp
    npy_reader.cpp
    numbers.cpp
    open_stack.cpp
    other_formats.cpp
    pages.cpp
    raw_reader.cpp
    recorded_geometry.cpp
    series.cpp
    stack_fit.cpp
    stack_statistics.cpp
    tiff_description.cpp
    tiff_reader.cpp)
target_link_libraries(phantomscope_app PRIVATE ZLIB::ZLIB)
