#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "scheduler/channel.hpp"
#include "scheduler/device.hpp"
#include "scheduler/message.hpp"
#include "scheduler/worker_thread.hpp"

namespace swsearch::scheduling {

/// All devices of another host, as one. Its memory is that host's, so a region crosses the network once for all of
/// them. Tasks must be able to describe themselves. After a cancelled command it is of no more use.
class proxy final : public device {
public:
    /// Waits for the relay at the other end, and throws its error if it has one. `warn` hears of its failed devices.
    explicit proxy(channel& link, std::function<void(const std::string&)> warn = {});
    proxy(const proxy&) = delete;
    proxy& operator=(const proxy&) = delete;
    /// Ends the relay.
    ~proxy() override;

    void start(const command& order, completion done) override;

private:
    struct open_command {
        const command* order;
        completion done;
        std::unique_ptr<std::stop_callback<std::function<void()>>> on_stop{};
    };

    struct mirror;

    void listen();
    /// Runs `work` on worker_. What it throws fails every command, from then on.
    void guarded(std::function<void()> work);
    void send(const command& order);
    void name_part(message_writer& message, const region& part, buffer* holder);
    void take_reply(const std::string& bytes);
    void complete(std::size_t slot, outcome result);

    channel& link_;
    std::function<void(const std::string&)> warn_;
    // These four belong to worker_.
    std::map<std::size_t, open_command> open_;  ///< by slot
    std::map<const host_array*, std::weak_ptr<mirror>> mirrors_;
    std::uint64_t mirrors_made_ = 0;
    std::exception_ptr error_;
    worker_thread worker_;
    std::jthread listener_{[this] { listen(); }};
};

}  // namespace swsearch::scheduling
