find_package(ZLIB REQUIRED)

target_sources(phantomscope_app PRIVATE
    ../stacks/bytes.cpp
    ../stacks/metaimage_reader.cpp
    ../stacks/npy_reader.cpp
    ../stacks/numbers.cpp
    ../stacks/open_stack.cpp
    ../stacks/pages.cpp
    ../stacks/raw_reader.cpp
    ../stacks/stack_fit.cpp
    ../stacks/tiff_reader.cpp)
target_link_libraries(phantomscope_app PRIVATE ZLIB::ZLIB)
