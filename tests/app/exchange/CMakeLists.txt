add_executable(exchange_tests exchange_test.cpp)
target_link_libraries(exchange_tests PRIVATE phantomscope_app GTest::gmock GTest::gtest_main)
gtest_discover_tests(exchange_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests DISCOVERY_TIMEOUT 60)
