if(TARGET phantomscope_python)
    add_test(NAME python_module COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(python_module PROPERTIES
        ENVIRONMENT "PHANTOMSCOPE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
