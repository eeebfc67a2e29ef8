find_package(nlohmann_json REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

pybind11_add_module(phantomscope_python NO_EXTRAS arrays.cpp call.cpp card_arrays.cpp keywords.cpp module.cpp wording.cpp)
target_include_directories(phantomscope_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(phantomscope_python PRIVATE phantomscope_app nlohmann_json::nlohmann_json)
compile_by_folder(phantomscope_python)
optimise_in_release(phantomscope_python -O1)
# The process may hold another CUDA runtime, such as PyTorch's, so ours stays hidden.
target_link_options(phantomscope_python PRIVATE LINKER:--exclude-libs,ALL)

# The build folder gets a whole package, which the tests import.
set(package ${PROJECT_BINARY_DIR}/python/phantomscope)
set_target_properties(phantomscope_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
foreach(file __init__.py _core.pyi _device.py _keywords.py _notebook.py _progress.py _teaching.py _types.py py.typed)
    configure_file(phantomscope/${file} ${package}/${file} COPYONLY)
endforeach()

if(SKBUILD)
    install(TARGETS phantomscope_python DESTINATION phantomscope)
endif()
