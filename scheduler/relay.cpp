#include "scheduler/relay.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "scheduler/message.hpp"
#include "scheduler/relay_protocol.hpp"
#include "scheduler/scheduler.hpp"

namespace swsearch::scheduling {
namespace {

using protocol::reply;
using protocol::request;

void say(channel& master, reply kind, std::string_view text) {
    master.send(message_writer().put(kind).put_list(text).take());
}

void say_hello(channel& master, const std::vector<device*>& devices, const relay_options& options) {
    std::string name = options.host.empty() ? "" : options.host + ": ";
    std::size_t slots = 0;
    double speed = 0;
    for (const device* next : devices) {
        name += (next == devices.front() ? "" : ", ") + next->traits().name;
        // One more, so that the next task crosses the network while the device is full.
        slots += next->traits().slots + 1;
        speed += next->traits().speed;
    }
    master.send(message_writer().put(reply::hello, slots, options.memory, speed).put_list(name).take());
}

/// Every request becomes a task, so the local scheduler orders the network's copies as it does the kernels.
class server {
public:
    server(channel& master, const std::vector<device*>& devices, const task_maker& make)
        : master_(master),
          make_(make),
          pool_(devices, {.max_tasks = SIZE_MAX,
                          .warn = [&master](const std::string& text) { say(master, reply::warning, text); }}) {}

    void serve() {
        const std::jthread watcher([this] { report_failure(); });
        try {
            while (take(std::make_shared<const std::string>(master_.receive()))) {
            }
        } catch (const channel_closed&) {  // NOLINT(bugprone-empty-catch): the master has said why it went
        } catch (...) {
            pool_.fail(std::current_exception());
        }
        pool_.cancel();
    }

private:
    void report_failure() {
        try {
            pool_.wait();
        } catch (const cancelled&) {
            return;
        } catch (const device_failure& failure) {
            say(master_, reply::device_failure, failure.what());
        } catch (const lost_data& failure) {
            pool_.cancel();
            say(master_, reply::device_failure, failure.what());
        } catch (const std::exception& failure) {
            say(master_, reply::error, failure.what());
        }
    }

    /// Returns false for the last.
    bool take(const std::shared_ptr<const std::string>& bytes) {
        message_reader message(*bytes);
        const auto kind = message.get<request>();
        if (kind == request::forget) {
            mirrors_.erase(message.get<std::uint64_t>());
        } else if (kind != request::stop) {
            const auto slot = message.get<std::size_t>();
            pool_.submit(kind == request::put   ? put(message, slot, bytes)
                         : kind == request::run ? run(message, slot)
                                                : get(message, slot));
        }
        return kind != request::stop;
    }

    /// A mirror's pages take no memory until they are written.
    region read_part(message_reader& message) {
        const auto [number, size, bytes] = message.get<protocol::mirror_part>();
        if (!mirrors_.contains(number)) {
            const std::shared_ptr<void> memory(::operator new(size), [](void* unused) { ::operator delete(unused); });
            mirrors_.emplace(number, array(std::span(static_cast<std::byte*>(memory.get()), size), memory));
        }
        return mirrors_.at(number).part(bytes);
    }

    task put(message_reader& message, std::size_t slot, const std::shared_ptr<const std::string>& bytes) {
        task made;
        std::vector<std::pair<std::string_view, std::byte*>> copies;
        while (!message.at_end()) {
            const region part = made.regions.emplace_back(writes(read_part(message))).where;
            copies.emplace_back(message.get_text().substr(0, part.bytes.size()), part.on_host().data());
        }
        made.callback = [this, slot, copies, bytes] {
            for (const auto& [from, to] : copies) {
                from.copy(reinterpret_cast<char*>(to), from.size());
            }
            master_.send(message_writer().put(reply::done, slot).take());
        };
        return made;
    }

    task run(message_reader& message, std::size_t slot) {
        task made{.size = message.get<std::uint64_t>(), .keeps_results = true, .is_urgent = message.get<bool>()};
        relayed_task rebuilt = make_(message.get_text());
        made.stages = std::move(rebuilt.stages);
        while (!message.at_end()) {
            access& use = made.regions.emplace_back(read_part(message));
            message.get_into(use.reads, use.writes, use.on_host);
        }
        made.callback = [this, slot, answer = std::move(rebuilt.answer)] {
            master_.send(message_writer().put(reply::done, slot).put_list(answer ? answer() : "").take());
        };
        return made;
    }

    task get(message_reader& message, std::size_t slot) {
        task made;
        while (!message.at_end()) {
            made.regions.push_back(reads(read_part(message)));
        }
        made.callback = [this, slot, parts = made.regions] {
            message_writer answer;
            answer.put(reply::done, slot);
            for (const access& part : parts) {
                answer.put_list(part.where.on_host());
            }
            master_.send(answer.take());
        };
        return made;
    }

    channel& master_;
    const task_maker& make_;
    std::map<std::uint64_t, array<std::byte>> mirrors_;
    scheduler pool_;
};

}  // namespace

void relay(channel& master, const std::vector<device*>& devices, const task_maker& make, const relay_options& options) {
    {
        server host(master, devices, make);
        say_hello(master, devices, options);
        host.serve();
    }
    master.send(message_writer().put(reply::stopped).take());
}

void refuse_relay(channel& master, std::string_view cause) {
    say(master, reply::error, cause);
}

}  // namespace swsearch::scheduling
