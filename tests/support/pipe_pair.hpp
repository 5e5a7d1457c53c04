#pragma once

#include <atomic>
#include <string>
#include <utility>

#include "scheduler/channel.hpp"
#include "scheduler/mailbox.hpp"

namespace swsearch::test {

/// Both ends of a channel, in one process.
struct pipe_pair {
    struct end final : scheduling::channel {
        void send(std::string message) override {
            bytes_sent += message.size();
            other->inbox.put(std::move(message));
        }

        std::string receive() override {
            std::optional<std::string> message = inbox.take();
            if (!message) {
                throw scheduling::channel_closed();
            }
            return std::move(*message);
        }

        end* other = nullptr;
        scheduling::mailbox<std::string> inbox;
        std::atomic<std::size_t> bytes_sent = 0;
    };

    pipe_pair() {
        near.other = &far;
        far.other = &near;
    }

    end near;
    end far;
};

}  // namespace swsearch::test
