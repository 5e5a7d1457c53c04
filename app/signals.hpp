// What signals do to the program.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

namespace swsearch::app {

/// The exit status after a stop from which the same command goes on.
inline constexpr int resumable_status = 75;

/// From now on a closed pipe and a limit on file size are errors of the write, and a signal that ends the process first
/// removes the temporary files. exit() and quick_exit() remove them too.
void handle_signals();

/// Names a file to remove in that case, for as long as the result lives. There may be four at a time.
[[nodiscard]] std::shared_ptr<void> guard_temporary_file(const std::string& path);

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
