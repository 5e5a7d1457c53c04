#include "app/guarded_output.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <stdexcept>

namespace swsearch::app {
namespace {

// A signal handler can reach nothing but globals.
std::array<std::atomic<const char*>, 4> temporary_files{};

extern "C" void remove_temporary_files(int signal) {
    for (const auto& entry : temporary_files) {
        if (const char* path = entry.load()) {
            ::unlink(path);
        }
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

guarded_output::guarded_output(const std::string& path)
    : file_(path),
      temporary_(file_.temporary_path()),
      entry_(std::ranges::find_if(temporary_files, [](const auto& entry) { return entry == nullptr; })) {
    if (entry_ == temporary_files.end()) {
        throw std::logic_error("too many output files");
    }
    *entry_ = temporary_.c_str();
    for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ}) {
        // What nohup has set to be ignored stays ignored.
        if (std::signal(signal, remove_temporary_files) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

guarded_output::~guarded_output() {
    *entry_ = nullptr;
}

}  // namespace swsearch::app
