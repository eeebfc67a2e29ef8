add_executable(compare_tests compare_test.cpp)
target_link_libraries(compare_tests PRIVATE phantomscope_app GTest::gmock GTest::gtest_main)
gtest_discover_tests(compare_tests DISCOVERY_TIMEOUT 60)
