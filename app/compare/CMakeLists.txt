find_package(ZLIB REQUIRED)

target_sources(phantomscope_app PRIVATE
    candidates.cpp
    compare.cpp
    example.cpp
    guesses.cpp
    level.cpp
    messages.cpp
    mistaken_scan.cpp
    mistakes.cpp
    residual.cpp
    search.cpp
    thumbnails.cpp
    undo.cpp
    ../stacks/bytes.cpp
    ../stacks/metaimage_reader.cpp
    ../stacks/npy_reader.cpp
    ../stacks/numbers.cpp
    ../stacks/open_stack.cpp
    ../stacks/pages.cpp
    ../stacks/raw_reader.cpp
    ../stacks/stack_fit.cpp
    ../stacks/stack_statistics.cpp
    ../stacks/tiff_reader.cpp)
target_link_libraries(phantomscope_app PRIVATE ZLIB::ZLIB)
