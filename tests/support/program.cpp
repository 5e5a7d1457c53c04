#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <stdexcept>

#include "search/engine/gpu_worker.hpp"

namespace swsearch::test {

outcome shell(const scratch& directory, const std::string& command) {
    const std::string build = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const scratch streams;
    const std::string script =
        fmt::format("cd '{}' && PATH='{}':$PATH DATA='{}/data' && ({}) </dev/null >'{}' 2>'{}'", directory.path(""),
                    build, build, command, streams.path("out"), streams.path("err"));
    const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): the shell is the point
    return {
        .status = WEXITSTATUS(status), .out = read_file(streams.path("out")), .err = read_file(streams.path("err"))};
}

std::string why_no_gpu() {
    try {
        return count_gpus() > 0 ? "" : throw std::runtime_error("there is no GPU");
    } catch (const std::runtime_error& reason) {
        return std::getenv("SWSEARCH_REQUIRE_GPU") != nullptr ? throw : reason.what();
    }
}

}  // namespace swsearch::test
