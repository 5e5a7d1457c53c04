#include "scheduler/task_buffer.hpp"

#include <gmock/gmock.h>

namespace swsearch::scheduling {
namespace {

using testing::ElementsAre;

std::uint64_t take(task_buffer& buffer) {
    const std::uint64_t id = buffer.next();
    buffer.take(id);
    return id;
}

std::vector<std::uint64_t> sizes_in_order(task_order order, const std::vector<std::uint64_t>& sizes) {
    task_buffer buffer(order, 100);
    for (std::size_t id = 0; id < sizes.size(); ++id) {
        buffer.add(id, sizes[id]);
    }
    std::vector<std::uint64_t> taken;
    while (buffer.size() > 0) {
        taken.push_back(sizes[take(buffer)]);
    }
    return taken;
}

TEST(TaskBuffer, KeepsEachOrder) {
    const std::vector<std::uint64_t> sizes{3, 6, 1, 5, 2, 4};
    EXPECT_EQ(sizes_in_order(task_order::fifo, sizes), sizes);
    EXPECT_THAT(sizes_in_order(task_order::ascending, sizes), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(sizes_in_order(task_order::descending, sizes), ElementsAre(6, 5, 4, 3, 2, 1));
    EXPECT_THAT(sizes_in_order(task_order::mountain, sizes), ElementsAre(2, 4, 6, 5, 3, 1));
    EXPECT_THAT(sizes_in_order(task_order::mountain, {3, 1, 5, 2, 4}), ElementsAre(2, 4, 5, 3, 1));
}

TEST(TaskBuffer, SortsInTasksThatArriveLater) {
    task_buffer buffer(task_order::ascending, 100);
    buffer.add(0, 10);
    buffer.add(1, 30);
    EXPECT_EQ(take(buffer), 0);
    buffer.add(2, 20);
    EXPECT_EQ(take(buffer), 2);
}

TEST(TaskBuffer, StarvesNoTask) {
    task_buffer buffer(task_order::ascending, 3);
    buffer.add(0, 1000);
    std::vector<std::uint64_t> taken;
    for (std::uint64_t id = 1; id <= 5; ++id) {
        buffer.add(id, 1);
        taken.push_back(take(buffer));
    }
    EXPECT_THAT(taken, ElementsAre(1, 2, 3, 0, 4));
}

}  // namespace
}  // namespace swsearch::scheduling
