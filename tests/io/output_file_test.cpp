#include "io/bytes/output_file.hpp"

#include <gmock/gmock.h>

#include "io/error.hpp"
#include "tests/support/files.hpp"

namespace swsearch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(OutputFile, AppearsOnlyOnCommit) {
    const scratch directory;
    io::output_file out(directory.path("out"));
    out.write("new");
    EXPECT_FALSE(std::filesystem::exists(directory.path("out")));
    out.commit();
    EXPECT_EQ(read_file(directory.path("out")), "new");
    EXPECT_THAT(directory.names(), ElementsAre("out"));
}

TEST(OutputFile, LeavesAnEarlierFileAndNothingElseWithoutCommit) {
    const scratch directory;
    io::output_file(directory.write("out", "old")).write("new");
    EXPECT_EQ(read_file(directory.path("out")), "old");
    EXPECT_THAT(directory.names(), ElementsAre("out"));
}

TEST(OutputFile, KeepsALinkAndThePermissionsOfTheFileBehindIt) {
    using std::filesystem::perms;
    const scratch directory;
    const std::string real = directory.write("real", "old");
    std::filesystem::permissions(real, perms::owner_read | perms::owner_write);
    std::filesystem::create_symlink("real", directory.path("link"));
    io::output_file out(directory.path("link"));
    out.write("new");
    out.commit();
    EXPECT_TRUE(std::filesystem::is_symlink(directory.path("link")));
    EXPECT_EQ(read_file(real), "new");
    EXPECT_EQ(std::filesystem::status(real).permissions(), perms::owner_read | perms::owner_write);
}

TEST(OutputFile, NamesTheFileAndTheCause) {
    const scratch directory;
    EXPECT_THAT([] { io::output_file("/dev/full").write("x"); },
                ThrowsMessage<io::error>(HasSubstr("/dev/full: cannot write: No space")));
    EXPECT_THAT([&] { return io::output_file(directory.path("none/out")); },
                ThrowsMessage<io::error>(HasSubstr("none/out: cannot write: No such file")));
}

}  // namespace
}  // namespace swsearch::test
