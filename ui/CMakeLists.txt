# An object library, so that the linker keeps the compiled-in resources.
add_library(phantomscope_ui OBJECT
    ${PROJECT_SOURCE_DIR}/resources/window.qrc
    detector/axis.cpp
    detector/colour_maps.cpp
    detector/detector_pane.cpp
    detector/detector_view.cpp
    detector/image_overlay.cpp
    detector/image_surface.cpp
    detector/profile_plot.cpp
    detector/view_state.cpp
    document/document.cpp
    panels/angle_bar.cpp
    panels/field_form.cpp
    panels/list_editors.cpp
    panels/scanner_panel.cpp
    panels/shape_list.cpp
    panels/shape_list_model.cpp
    render/image_texture.cpp
    render/live_projection.cpp
    render/render_worker.cpp
    widgets/common.cpp
    widgets/dock.cpp
    widgets/number_field.cpp
    widgets/text_field.cpp
    widgets/theme.cpp
    window/export_dialog.cpp
    window/export_progress.cpp
    window/file_actions.cpp
    window/help.cpp
    window/main_window.cpp
    window/status_bar.cpp)
set_target_properties(phantomscope_ui PROPERTIES AUTOMOC ON AUTORCC ON)
target_compile_definitions(phantomscope_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(phantomscope_ui PUBLIC phantomscope_app phantomscope_interop Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)

add_executable(phantomscope main.cpp)
target_link_libraries(phantomscope PRIVATE phantomscope_ui phantomscope_boundary)
