// The memory that is left, on copies of /proc and /sys laid out as Slurm and containers have them.
#include "app/base/memory.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace phantomscope::test {
namespace {

class Memory : public testing::Test {
protected:
    void SetUp() override { put("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable:    8000 kB\n"); }

    void put(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
        root.write(name, text);
    }

    app::AvailableMemory available() const { return app::availableMemory(root / ""); }

    ScratchFolder root;
};

TEST_F(Memory, WithoutGroupsItIsTheMachines) {
    EXPECT_EQ(available().bytes, 8000 * 1024);
    EXPECT_FALSE(available().limitedByGroup);
}

TEST_F(Memory, Version2TakesTheTightestGroupAboveAndCountsTheCacheAsFree) {
    put("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    put("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    const std::string job = "sys/fs/cgroup/slurm/job_7/";
    put(job + "step_0/memory.max", "max\n");
    put(job + "memory.max", "max\n");
    EXPECT_FALSE(available().limitedByGroup);

    put(job + "memory.max", "1000000\n");
    put(job + "memory.current", "900000\n");
    put(job + "memory.stat", "anon 300000\nfile 600000\nshmem 100000\ninactive_file 400000\nactive_file 100000\n");
    EXPECT_EQ(available().bytes, 600'000);
    EXPECT_TRUE(available().limitedByGroup);
    put(job + "memory.current", "1600000\n");
    EXPECT_EQ(available().bytes, 0);
}

TEST_F(Memory, Version1IsFoundAmongTheOtherControllers) {
    put("proc/self/cgroup", "12:cpu,cpuacct:/other\n7:memory:/slurm/job_7\n1:name=systemd:/a\n0::/a\n");
    put("proc/self/mountinfo",
        "31 25 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
        "35 25 0:31 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "36 25 0:32 / /sys/fs/cgroup/memory rw shared:17 - cgroup cgroup rw,memory\n");
    const std::string job = "sys/fs/cgroup/memory/slurm/job_7/";
    put(job + "memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(available().bytes, 8000 * 1024);

    put(job + "memory.limit_in_bytes", "500000\n");
    put(job + "memory.usage_in_bytes", "300000\n");
    put(job + "memory.stat", "inactive_file 1\ntotal_inactive_file 70000\ntotal_active_file 30000\n");
    EXPECT_EQ(available().bytes, 300'000);
}

TEST_F(Memory, AContainerSeesItsOwnGroupAtTheTop) {
    put("proc/self/cgroup", "7:memory:/docker/abc\n");
    put("proc/self/mountinfo", "36 25 0:32 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n");
    EXPECT_EQ(available().bytes, 500'000);
    put("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 400000\n");
    EXPECT_EQ(available().bytes, 400'000);

    put("proc/self/cgroup", "0::/\n");
    put("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw\n");
    put("sys/fs/cgroup/memory.max", "200000\n");
    EXPECT_EQ(available().bytes, 200'000);
}

}  // namespace
}  // namespace phantomscope::test
