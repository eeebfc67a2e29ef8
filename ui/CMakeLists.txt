# An object library, so that the linker keeps the compiled-in resources.
add_library(phantomscope_ui OBJECT ${PROJECT_SOURCE_DIR}/resources/window.qrc
    document/markers.h document/selection.h widgets/watched_pane.h)
add_folders(phantomscope_ui widgets document render views design check learn measure window)
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png
    ${PROJECT_SOURCE_DIR}/docs/*.svg)
list(TRANSFORM manual REPLACE "^(.*/)([^/]+)$" "<file alias=\"\\2\">\\1\\2</file>")
list(JOIN manual "" manual)
file(CONFIGURE OUTPUT manual.qrc CONTENT "<RCC><qresource prefix=\"docs\">@manual@</qresource></RCC>" @ONLY)
target_sources(phantomscope_ui PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual.qrc)
set_target_properties(phantomscope_ui PROPERTIES AUTOMOC ON AUTORCC ON)
target_compile_definitions(phantomscope_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(phantomscope_ui PUBLIC phantomscope_app phantomscope_interop Qt6::Concurrent Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)
find_package(GIF 5.1 REQUIRED)
target_link_libraries(phantomscope_ui PUBLIC GIF::GIF)
precompile_headers(phantomscope_ui future QOpenGLExtraFunctions QOpenGLWidget QtWidgets)
compile_by_folder(phantomscope_ui)
optimise_in_release(phantomscope_ui -O2)

add_executable(phantomscope main.cpp)
target_link_libraries(phantomscope PRIVATE phantomscope_ui phantomscope_boundary)
optimise_in_release(phantomscope -O1)
