target_sources(phantomscope_app PRIVATE
    candidates.cpp
    compare.cpp
    example.cpp
    grazing.cpp
    guesses.cpp
    level.cpp
    messages.cpp
    mistaken_scan.cpp
    mistakes.cpp
    residual.cpp
    search.cpp
    thumbnails.cpp
    undo.cpp
    view_verdict.cpp)
