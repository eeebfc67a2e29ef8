// What only a long-lived process meets. tests/app/cli/test_hdf5_and_matlab.py covers the formats.
#include <gmock/gmock.h>

#include <future>

#include "app/base/text_file.h"
#include "app/io/images/open_stack.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::test {
namespace {

TEST(Hdf5, ThreadsReadAtOnce) {
    const auto sumOfLastCells = [](const char* name) {
        double sum = 0;
        for (int round = 0; round < 20; ++round) sum += app::openStack(name, {})->read(2).back();
        return sum;
    };
    auto nexus = std::async(std::launch::async, sumOfLastCells, "fuzz/samples/hdf5/nxtomo.nx");
    auto version5 = std::async(std::launch::async, sumOfLastCells, "fuzz/samples/matlab/scipy-compressed.mat");
    EXPECT_EQ(sumOfLastCells("fuzz/samples/matlab/hdf5storage.mat"), 20 * 59);
    EXPECT_EQ(nexus.get(), 20 * 119);
    EXPECT_EQ(version5.get(), 20 * 59);
}

TEST(Hdf5, AFileThatIsWrittenAgainIsReadAnewWhileTheOldStackIsOpen) {
    const ScratchFolder folder;
    const auto stackOf = [&](const char* sample) {
        return app::openStack(folder.write("s.h5", app::readText(sample)), {});
    };
    const auto old = stackOf("fuzz/samples/hdf5/nxtomo.nx");
    EXPECT_EQ(old->read(0).front(), 40);
    EXPECT_EQ(stackOf("fuzz/samples/hdf5/h5py-exchange.h5")->shape().views, 4);
}

}  // namespace
}  // namespace phantomscope::test
