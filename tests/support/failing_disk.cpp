// Preloaded into swsearch, it fails the call $FAILING_CALL, fsync, syncfs or close, with the error number
// $FAILING_ERROR, for the files whose paths match the pattern $FAILING_PATHS.
#include <fnmatch.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace {

int call_or_fail(std::string_view name, long number, int descriptor) {
    std::error_code unknown;
    const std::string path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), unknown);
    const auto result = static_cast<int>(::syscall(number, descriptor));
    const char* call = std::getenv("FAILING_CALL");
    const char* paths = std::getenv("FAILING_PATHS");
    const char* error = std::getenv("FAILING_ERROR");
    if (call == nullptr || paths == nullptr || error == nullptr || name != call ||
        ::fnmatch(paths, path.c_str(), 0) != 0) {
        return result;
    }
    errno = std::stoi(error);
    return -1;
}

}  // namespace

extern "C" int fsync(int fd) {
    return call_or_fail("fsync", SYS_fsync, fd);
}

extern "C" int syncfs(int fd) noexcept {
    return call_or_fail("syncfs", SYS_syncfs, fd);
}

extern "C" int close(int fd) {
    return call_or_fail("close", SYS_close, fd);
}
