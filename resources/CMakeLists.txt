# Compiles the presets in, as rows of {name, text}. They are listed to users in this order.
set(presets head triple-helix shepp-logan shepp-logan-yu-ye-wang shepp-logan-modified defrise beads
    contrast-detail resolution foam)

set(rows "")
foreach(name IN LISTS presets)
    file(READ presets/${name}.json text)
    string(APPEND rows "Preset{\"${name}\", R\"json(${text})json\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS presets/${name}.json)
endforeach()
file(CONFIGURE OUTPUT preset_rows.inc CONTENT "@rows@" @ONLY)

add_library(phantomscope_presets INTERFACE)
target_include_directories(phantomscope_presets INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
