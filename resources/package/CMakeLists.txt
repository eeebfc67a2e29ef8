# What `cmake --install` lays out, and the Debian package of it.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATADIR}/doc/phantomscope)

set(programs phantomscope-cli)
if(PHANTOMSCOPE_WINDOW)
    list(APPEND programs phantomscope)
    install(FILES phantomscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ../icons/phantomscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    # No program links these, so dpkg-shlibdeps cannot see them. Qt's xcb and SVG plug-ins come with its libraries.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri, qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core, hicolor-icon-theme")
endif()
install(TARGETS ${programs})

foreach(program IN LISTS programs)
    configure_file(${program}.1 ${program}.1 @ONLY)
    execute_process(COMMAND gzip -9nkf ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(FILES ../licences.md TYPE DOC RENAME copyright)
# These libraries are compiled in, so no package that ours depends on brings their notices.
foreach(package libcli11-dev libeigen3-dev libglm-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
endforeach()

# A package must name a maintainer, and that is whoever builds it.
execute_process(COMMAND id -un OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_host_system_information(RESULT host QUERY FQDN)
set(CPACK_PACKAGE_CONTACT "${user} <${user}@${host}>")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact cone-beam projections of analytic CT phantoms")
set(CPACK_PACKAGE_DESCRIPTION [[
Phantomscope is for people who design phantoms, teach CT geometry, or need a
trusted projection to check their own against. It needs no NVIDIA library,
and projects on the CPU where it cannot use CUDA.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
