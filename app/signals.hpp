// What signals do to the program.
#pragma once

#include <atomic>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>

namespace swsearch::app {

/// The exit status after a stop from which the same command goes on.
inline constexpr int resumable_status = 75;

/// From now on a closed pipe and a limit on file size are errors of the write, and a signal that ends the process first
/// removes the temporary files. exit() and quick_exit() remove them too.
void handle_signals();

/// Names a file to remove in that case. Four may exist at a time.
class temporary_file_guard {
public:
    explicit temporary_file_guard(std::string path);
    temporary_file_guard(const temporary_file_guard&) = delete;
    temporary_file_guard& operator=(const temporary_file_guard&) = delete;
    ~temporary_file_guard() { *entry_ = nullptr; }

private:
    std::string path_;
    std::atomic<const char*>* entry_;
};

/// From its construction on, SIGTERM and SIGUSR1 only request a stop. There may be one in a process.
class stop_signals {
public:
    stop_signals();
    stop_signals(const stop_signals&) = delete;
    stop_signals& operator=(const stop_signals&) = delete;
    ~stop_signals();

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }
    /// Reading the queries and handing the result over look for no stop. So if the process is still there a moment
    /// after the signal, it ends as soon as `has_nothing_to_save` holds, which another thread asks.
    void end_process_when(std::function<bool()> has_nothing_to_save);

private:
    std::stop_source stop_;
    std::jthread watcher_;
    std::jthread ender_;
};

}  // namespace swsearch::app
