# Compiles a folder's JSON files in, as rows of {name, text}. They are listed to users in the order given.
function(embed folder row_type output)
    set(rows "")
    foreach(name IN LISTS ARGN)
        file(READ ${folder}/${name}.json text)
        string(APPEND rows "${row_type}{\"${name}\", R\"json(${text})json\"},\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name}.json)
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()

embed(presets Preset preset_rows.inc
    head triple-helix shepp-logan shepp-logan-yu-ye-wang shepp-logan-modified defrise beads contrast-detail resolution
    foam head-tissues hip-implant thorax quality)
embed(lessons BuiltInLesson lesson_rows.inc
    line-integrals magnification sinogram field-of-view backprojection cone-beam-artefact helix dose-and-noise
    resolution materials beam-hardening rings motion few-views misalignment)

add_library(phantomscope_presets INTERFACE)
target_include_directories(phantomscope_presets INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
