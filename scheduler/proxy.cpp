#include "scheduler/proxy.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/errors.hpp"
#include "scheduler/relay_protocol.hpp"

namespace swsearch::scheduling {
namespace {

using protocol::reply;
using protocol::request;

device_traits await_hello(channel& link) {
    const std::string bytes = link.receive();
    message_reader message(bytes);
    if (message.get<reply>() != reply::hello) {
        throw std::runtime_error(std::string(message.get_text()));
    }
    device_traits traits{.name = {}, .stages_see_host = false};
    message.get_into(traits.slots, traits.memory, traits.speed);
    traits.name = message.get_text();
    // A few downloads at once hide the latency. More would claim tasks that a slow link cannot carry in time.
    traits.engines = {4, traits.slots, traits.slots};
    return traits;
}

}  // namespace

/// Shared by the buffers of one array, as their memory.
struct proxy::mirror {
    mirror(channel& to, std::uint64_t given, const region& part) : link(to), number(given), array(part.array) {}
    mirror(const mirror&) = delete;
    mirror& operator=(const mirror&) = delete;
    ~mirror() { link.send(message_writer().put(request::forget, number).take()); }

    channel& link;
    std::uint64_t number;
    std::weak_ptr<const host_array> array;  ///< keeps another array from getting its address
};

proxy::proxy(channel& link, std::function<void(const std::string&)> warn)
    : device(await_hello(link)), link_(link), warn_(std::move(warn)) {}

proxy::~proxy() {
    link_.send(message_writer().put(request::stop).take());
}

void proxy::listen() {
    try {
        for (std::string bytes; message_reader(bytes = link_.receive()).get<reply>() != reply::stopped;) {
            guarded([this, bytes = std::move(bytes)] { take_reply(bytes); });
        }
    } catch (const std::exception& failure) {
        guarded([cause = std::string(failure.what())] { throw device_failure(cause); });
    }
}

void proxy::guarded(std::function<void()> work) {
    worker_.post([this, work = std::move(work)] {
        try {
            work();
        } catch (...) {
            error_ = error_ ? error_ : std::current_exception();
        }
        while (error_ && !open_.empty()) {
            complete(open_.begin()->first, {.error = error_});
        }
    });
}

void proxy::start(const command& order, completion done) {
    guarded([this, &order, done = std::move(done)] {
        open_command& opened = open_[order.where.slot] = {.order = &order, .done = done};
        // The relay shares no memory with a task, so a stop need not wait for it.
        opened.on_stop = std::make_unique<std::stop_callback<std::function<void()>>>(
            order.stop, [this] { guarded([] { throw cancelled(); }); });
        if (!error_) {
            send(order);
        }
    });
}

void proxy::complete(std::size_t slot, outcome result) {
    const completion done = std::move(open_.extract(slot).mapped().done);
    done(std::move(result));
}

void proxy::name_part(message_writer& message, const region& part, buffer* holder) {
    std::shared_ptr<mirror> found = mirrors_[part.array.get()].lock();
    if (!found) {
        std::erase_if(mirrors_, [](const auto& entry) { return entry.second.expired(); });
        mirrors_[part.array.get()] = found = std::make_shared<mirror>(link_, mirrors_made_++, part);
    }
    if (holder != nullptr && !holder->memory) {
        holder->memory = std::shared_ptr<std::byte>(found, nullptr);
    }
    message.put(protocol::mirror_part{found->number, part.array->memory.size(), part.bytes});
}

void proxy::send(const command& order) {
    message_writer message;
    if (order.step == stage::kernel) {
        if (!order.work->describe) {
            throw std::logic_error("a task without a description cannot go to another host");
        }
        message.put(request::run, order.where.slot, order.work->size, order.work->is_urgent)
            .put_list(order.work->describe());
        for (std::size_t index = 0; const access& use : order.work->regions) {
            name_part(message, use.where, order.buffers[index++].get());
            message.put(use.reads, use.writes, use.on_host);
        }
        link_.send(message.take());
        return;
    }
    message.put(order.step == stage::download ? request::put : request::get, order.where.slot);
    bool crosses = false;
    for (const auto& [what, from, to] : order.transfers) {
        // Buffers share a mirror, so there is nothing to copy between two of them.
        message_writer unsent;
        name_part(from && to ? unsent : message, what, to.get());
        if (!from) {
            message.put_list(what.on_host());
        }
        crosses = crosses || !from || !to;
    }
    if (crosses) {
        link_.send(message.take());
    } else {
        complete(order.where.slot, {});
    }
}

void proxy::take_reply(const std::string& bytes) {
    message_reader message(bytes);
    const auto kind = message.get<reply>();
    if (kind == reply::device_failure) {
        throw device_failure(std::string(message.get_text()));
    }
    if (kind == reply::error) {
        throw std::runtime_error(traits().name + ": " + std::string(message.get_text()));
    }
    if (kind == reply::warning && warn_) {
        warn_(traits().name + ": " + std::string(message.get_text()));
    }
    if (kind != reply::done || error_) {
        return;
    }
    const auto slot = message.get<std::size_t>();
    const command& order = *open_.at(slot).order;
    if (order.step == stage::kernel && order.work->take_answer) {
        order.work->take_answer(message.get_text());
    }
    for (const transfer& moved : order.transfers) {
        if (!moved.to) {
            const std::span<std::byte> host = moved.what.on_host();
            message.get_text().copy(reinterpret_cast<char*>(host.data()), host.size());
        }
    }
    complete(slot, {});
}

}  // namespace swsearch::scheduling
