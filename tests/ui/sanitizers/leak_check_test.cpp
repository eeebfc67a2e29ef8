// LeakSanitizer, as leak_check.cpp sets it up.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

namespace phantomscope::test {
namespace {

TEST(LeakCheck, SurvivesAThreadsVariableSixteenBytesIntoAPage) {
    const auto findLeaks = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "__lsan_do_recoverable_leak_check"));
    if (!findLeaks) GTEST_SKIP() << "This build has no LeakSanitizer.";
    void* library = dlopen(THREAD_VARIABLE_LIBRARY, RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    const auto threadVariable = reinterpret_cast<void* (*)()>(dlsym(library, "threadVariable"));

    // Each thread first takes more blocks of the variable's size, which moves the variable along the page.
    std::optional<int> leaks;
    for (size_t blocks = 0; blocks < 1024 && !leaks; ++blocks) {
        std::thread([&] {
            std::vector<std::unique_ptr<long>> taken(blocks);
            for (auto& block : taken) block = std::make_unique<long>();
            if (reinterpret_cast<std::uintptr_t>(threadVariable()) % 4096 == 16) leaks = findLeaks();
        }).join();
    }
    EXPECT_EQ(leaks, 0);
}

}  // namespace
}  // namespace phantomscope::test
