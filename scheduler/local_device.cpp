#include "scheduler/local_device.hpp"

#include <algorithm>
#include <vector>

namespace swsearch::scheduling {
namespace {

std::byte* address(const region& part, const std::shared_ptr<buffer>& holder) {
    return holder ? holder->address_of(part.bytes) : part.on_host().data();
}

}  // namespace

void local_device::perform(const command& order, CUstream_st* stream) {
    std::vector<std::span<std::byte>> regions;
    for (const std::shared_ptr<buffer>& holder : order.buffers) {
        if (holder && !holder->memory) {
            holder->memory = allocate(holder->covers.size(), stream);
        }
        const region& part = order.work->regions[regions.size()].where;
        regions.emplace_back(address(part, holder), part.bytes.size());
    }
    const auto call_stage = [&] {
        if (order.work != nullptr && order.work->stages[order.step]) {
            order.work->stages[order.step](
                {.where = order.where, .stream = stream, .regions = regions, .stop = order.stop});
        }
    };
    if (order.step != stage::download) {
        call_stage();
    }
    for (const auto& [what, from, to] : order.transfers) {
        copy(address(what, to), address(what, from), what.bytes.size(), stream);
    }
    if (order.step == stage::download) {
        call_stage();
    }
}

std::shared_ptr<std::byte> local_device::allocate(std::size_t bytes, CUstream_st* /*stream*/) {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data()};
}

void local_device::copy(std::byte* to, const std::byte* from, std::size_t bytes, CUstream_st* /*stream*/) {
    std::copy_n(from, bytes, to);
}

void threaded_device::start(const command& order, completion done) {
    threads_[order.where.slot].post([this, &order, done = std::move(done)] {
        outcome result;
        try {
            result.time = execute(order);
        } catch (...) {
            result.error = std::current_exception();
        }
        done(std::move(result));
    });
}

std::optional<clock::duration> threaded_device::execute(const command& order) {
    perform(order);
    return std::nullopt;
}

}  // namespace swsearch::scheduling
