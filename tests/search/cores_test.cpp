#include "search/engine/cores.hpp"

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace swsearch::test {
namespace {

TEST(Cores, TakesTheTightestQuotaOfTheGroupAndItsParents) {
    const scratch root;
    root.write("proc/self/cgroup", "0::/slurm/job/step\n");
    root.write("sys/fs/cgroup/slurm/job/step/cpu.max", "max 100000\n");
    EXPECT_EQ(cpu_quota(root.path("")), std::nullopt);
    root.write("sys/fs/cgroup/slurm/job/cpu.max", "250000 100000\n");
    root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
    EXPECT_EQ(cpu_quota(root.path("")), 2.5);
}

TEST(Cores, ReadsVersion1Groups) {
    const scratch root;
    root.write("proc/self/cgroup", "5:memory:/docker/x\n4:cpu,cpuacct:/docker/x\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpu_quota(root.path("")), std::nullopt);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    EXPECT_EQ(cpu_quota(root.path("")), 3);
}

}  // namespace
}  // namespace swsearch::test
