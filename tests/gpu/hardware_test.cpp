#include "gpu/hardware.h"

#include <gmock/gmock.h>

namespace phantomscope::test {
namespace {

TEST(Hardware, TheAdviceForACardNamesOnlyAnArchitectureThatTheToolkitKnows) {
    const auto namesNone = testing::Not(testing::HasSubstr("ARCHITECTURES"));
    EXPECT_THAT(gpu::adviceForCard(61, 13), testing::AllOf(namesNone, testing::HasSubstr("CUDA 12")));
    EXPECT_THAT(gpu::adviceForCard(52, 12), testing::AllOf(namesNone, testing::HasSubstr("6.0")));
    EXPECT_THAT(gpu::adviceForCard(61, 12), testing::EndsWith("-DCMAKE_CUDA_ARCHITECTURES=61"));
    EXPECT_THAT(gpu::adviceForCard(75, 13), testing::EndsWith("-DCMAKE_CUDA_ARCHITECTURES=75"));
}

}  // namespace
}  // namespace phantomscope::test
