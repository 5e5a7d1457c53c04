#include "app/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace swsearch::app {
namespace {

// A signal handler can reach nothing but globals.
std::array<std::atomic<const char*>, 4> temporary_files{};
sem_t stop_wanted;

/// How long a stop is left to the search, which ends the process in better order.
constexpr std::chrono::milliseconds patience{1500};

constexpr std::array<std::pair<int, std::string_view>, 9> endings{{
    {SIGHUP, "swsearch: stopped by SIGHUP\n"},
    {SIGINT, "swsearch: stopped by SIGINT\n"},
    {SIGQUIT, "swsearch: stopped by SIGQUIT\n"},
    {SIGALRM, "swsearch: stopped by SIGALRM\n"},
    {SIGTERM, "swsearch: stopped by SIGTERM\n"},
    {SIGUSR1, "swsearch: stopped by SIGUSR1\n"},
    {SIGUSR2, "swsearch: stopped by SIGUSR2\n"},
    {SIGXCPU, "swsearch: stopped by the limit on CPU time\n"},
    // Packed databases are mapped into memory.
    {SIGBUS, "swsearch: error: a packed database became shorter or unreadable while it was being read\n"},
}};

/// The other signals that end a process and can be caught.
std::vector<int> rare_endings() {
    std::vector<int> all{SIGABRT, SIGFPE,    SIGILL, SIGIO,   SIGPROF,  SIGPWR,
                         SIGSEGV, SIGSTKFLT, SIGSYS, SIGTRAP, SIGVTALRM};
    for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) {
        all.push_back(number);
    }
    return all;
}

/// Returns false if the thread is told to end first.
bool sleep_unless_ended(std::chrono::milliseconds time, const std::stop_token& end) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, end, time, [] { return false; });
    return !end.stop_requested();
}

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
    for (const int number : rare_endings()) {
        // A sanitizer, a profiler or MPI may have a use for these.
        if (struct sigaction before{}; ::sigaction(number, nullptr, &before) == 0 && before.sa_handler == SIG_DFL) {
            ::sigaction(number, &action, nullptr);
        }
    }
}

std::shared_ptr<void> guard_temporary_file(const std::string& path) {
    auto* const entry = std::ranges::find_if(temporary_files, [](const auto& taken) { return taken == nullptr; });
    if (entry == temporary_files.end()) {
        throw std::logic_error("too many output files");
    }
    const auto kept = std::make_shared<const std::string>(path);
    *entry = kept->c_str();
    return {entry, [entry, kept](void* /*entry*/) { *entry = nullptr; }};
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

void stop_signals::end_process_when(std::function<bool()> has_nothing_to_save) {
    ender_ = std::jthread([this, may_end = std::move(has_nothing_to_save)](const std::stop_token& end) {
        using namespace std::chrono_literals;
        for (auto due = std::chrono::steady_clock::now() + patience; sleep_unless_ended(50ms, end);) {
            if (const auto now = std::chrono::steady_clock::now(); !stop_.stop_requested()) {
                due = now + patience;
            } else if (now >= due && may_end()) {
                io::write_fully(
                    STDERR_FILENO,
                    "swsearch: stopped by a signal: nothing more is to be saved, and the same command resumes\n");
                std::quick_exit(resumable_status);
            }
        }
    });
}

stop_signals::~stop_signals() {
    want_stop(0);
}

}  // namespace swsearch::app
