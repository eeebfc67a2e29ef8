find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
# None of these has a CMake package, and conda-forge's HDF5 has no file for pkg-config. CMake's FindHDF5 asks the first h5cc
# on the PATH, which may be Anaconda's, and so not the HDF5 that the system's matio loads.
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(HDF5_LIBRARY NAMES hdf5_serial hdf5 NAMES_PER_DIR REQUIRED)
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_path(XRAYLIB_INCLUDE_DIR xraylib.h PATH_SUFFIXES xraylib REQUIRED)
find_library(XRAYLIB_LIBRARY xrl REQUIRED)
# DCMTK's CMake package insists on all of its tools and modules, of which one library is needed here.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmdata/dctk.h REQUIRED)
foreach(part dcmdata oflog ofstd)
    find_library(DCMTK_${part} ${part} REQUIRED)
    list(APPEND dcmtk_libraries ${DCMTK_${part}})
endforeach()

add_library(phantomscope_app STATIC)
add_folders(phantomscope_app base physics scene shapes io scan reconstruction measure compare lessons commands)
target_compile_definitions(phantomscope_app PUBLIC PHANTOMSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(phantomscope_app
    PUBLIC phantomscope_gpu nlohmann_json::nlohmann_json
    PRIVATE phantomscope_presets Eigen3::Eigen PNG::PNG pugixml::pugixml TBB::tbb TIFF::TIFF
        Threads::Threads ZLIB::ZLIB)
precompile_headers(phantomscope_app nlohmann/json.hpp)
target_include_directories(phantomscope_app SYSTEM PRIVATE ${HDF5_INCLUDE_DIR} ${MATIO_INCLUDE_DIR} ${XRAYLIB_INCLUDE_DIR}
    ${DCMTK_INCLUDE_DIR})
target_link_libraries(phantomscope_app PRIVATE ${HDF5_LIBRARY} ${MATIO_LIBRARY} ${XRAYLIB_LIBRARY} ${dcmtk_libraries})
compile_by_folder(phantomscope_app)

# The window's program parses its flags and reports its errors with the same code.
add_library(phantomscope_boundary STATIC cli/boundary.cpp)
target_link_libraries(phantomscope_boundary PUBLIC phantomscope_app CLI11::CLI11)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/boundary.cpp$")
add_executable(phantomscope-cli ${cli_sources})
target_link_libraries(phantomscope-cli PRIVATE phantomscope_boundary)
compile_by_folder(phantomscope-cli)
optimise_in_release(phantomscope_boundary -O1)
optimise_in_release(phantomscope-cli -O1)
