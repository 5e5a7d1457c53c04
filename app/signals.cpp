#include "app/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace swsearch::app {
namespace {

// A signal handler can reach nothing but globals.
std::array<std::atomic<const char*>, 4> temporary_files{};
sem_t stop_wanted;

constexpr std::array<std::pair<int, std::string_view>, 6> endings{{
    {SIGHUP, "swsearch: stopped by SIGHUP\n"},
    {SIGINT, "swsearch: stopped by SIGINT\n"},
    {SIGTERM, "swsearch: stopped by SIGTERM\n"},
    {SIGUSR1, "swsearch: stopped by SIGUSR1\n"},
    {SIGXCPU, "swsearch: stopped by the limit on CPU time\n"},
    // Packed databases are mapped into memory.
    {SIGBUS, "swsearch: error: a packed database became shorter or unreadable while it was being read\n"},
}};

extern "C" void remove_temporary_files() {
    for (const auto& entry : temporary_files) {
        if (const char* path = entry.load()) {
            ::unlink(path);
        }
    }
}

extern "C" void end_process(int signal) {
    static std::atomic<bool> ending = false;
    while (ending.exchange(true)) {
        ::pause();
    }
    remove_temporary_files();
    for (const auto& [number, message] : endings) {
        if (number == signal && ::write(STDERR_FILENO, message.data(), message.size()) < 0) {
            break;
        }
    }
    if (signal == SIGBUS) {
        ::_exit(1);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

extern "C" void want_stop(int /*signal*/) {
    ::sem_post(&stop_wanted);
}

}  // namespace

void handle_signals() {
    // MPI and CUDA may call exit().
    std::atexit(remove_temporary_files);
    std::at_quick_exit(remove_temporary_files);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    struct sigaction action{};
    action.sa_handler = end_process;
    ::sigfillset(&action.sa_mask);
    for (const auto& [number, message] : endings) {
        // What nohup has set to be ignored stays ignored.
        if (struct sigaction before{}; ::sigaction(number, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
            ::sigaction(number, &action, nullptr);
        }
    }
}

temporary_file_guard::temporary_file_guard(std::string path)
    : path_(std::move(path)),
      entry_(std::ranges::find_if(temporary_files, [](const auto& entry) { return entry == nullptr; })) {
    if (entry_ == temporary_files.end()) {
        throw std::logic_error("too many output files");
    }
    *entry_ = path_.c_str();
}

stop_signals::stop_signals() {
    ::sem_init(&stop_wanted, 0, 0);
    std::signal(SIGTERM, want_stop);
    std::signal(SIGUSR1, want_stop);
    watcher_ = std::jthread([this] {
        while (::sem_wait(&stop_wanted) != 0) {
        }
        stop_.request_stop();
    });
}

stop_signals::~stop_signals() {
    want_stop(0);
}

}  // namespace swsearch::app
