#include "scheduler/usage.hpp"

#include <algorithm>

namespace swsearch::scheduling {

double lower_bound(std::span<const device_usage> devices) {
    double size = 0;
    double speed = 0;
    for (const device_usage& device : devices) {
        const auto [download, kernel, readback] = device.shortest_seconds;
        const per_stage<double>& busy = device.busy_seconds;
        const double bound = std::max(
            {busy.download + kernel + readback, download + busy.kernel + readback, download + kernel + busy.readback});
        if (device.tasks > 0) {
            // Tasks without a size count alike.
            const double done = device.size > 0 ? device.size : static_cast<double>(device.tasks);
            size += done;
            speed += done / bound;
        }
    }
    return size == 0 ? 0 : size / speed;
}

void usage_meter::add(const command& done, clock::time_point begin, clock::time_point end) {
    for (const auto& [what, from, to] : done.transfers) {
        usage_.bytes_sent += from ? 0 : what.bytes.size();
        usage_.bytes_received += to ? 0 : what.bytes.size();
    }
    if (done.work != nullptr) {
        usage_.shortest_seconds[done.step] = std::min(usage_.shortest_seconds[done.step], seconds(end - begin));
        if (done.step == stage::readback) {
            ++usage_.tasks;
            usage_.size += static_cast<double>(done.work->size);
        }
    }
    std::deque<period>& latest = latest_[done.step];
    for (; !latest.empty() && latest.back().end >= begin; latest.pop_back()) {
        begin = std::min(begin, latest.back().begin);
        usage_.busy_seconds[done.step] -= seconds(latest.back().end - latest.back().begin);
    }
    usage_.busy_seconds[done.step] += seconds(end - begin);
    latest.push_back({begin, end});
    constexpr std::size_t most_periods = 4096;
    if (latest.size() > most_periods) {
        latest.pop_front();
    }
}

}  // namespace swsearch::scheduling
