#pragma once

#include <stdexcept>
#include <string>

namespace swsearch::scheduling {

struct channel_closed : std::runtime_error {
    channel_closed() : std::runtime_error("the other host has gone") {}
};

/// Carries messages of any size to another host and from it, in order.
class channel {
public:
    channel() = default;
    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;
    virtual ~channel() = default;

    /// Does not wait. Safe from any thread.
    virtual void send(std::string message) = 0;
    /// Waits without spinning. Throws channel_closed when no more can come.
    [[nodiscard]] virtual std::string receive() = 0;
};

}  // namespace swsearch::scheduling
