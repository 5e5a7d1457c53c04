#include "search/scan/summary.hpp"

#include <algorithm>

namespace swsearch {

void scan_summary::operator+=(const scan_summary& later) {
    if (devices.empty()) {
        *this = later;
        return;
    }
    cells += later.cells;
    rescored_cells += later.rescored_cells;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        scheduling::device_usage& sum = devices[index];
        const scheduling::device_usage& more = later.devices[index];
        sum.failed = sum.failed || more.failed;
        sum.tasks += more.tasks;
        sum.size += more.size;
        sum.bytes_sent += more.bytes_sent;
        sum.bytes_received += more.bytes_received;
        using times = scheduling::per_stage<double>;
        for (const auto stage : {&times::download, &times::kernel, &times::readback}) {
            sum.busy_seconds.*stage += more.busy_seconds.*stage;
            sum.shortest_seconds.*stage = std::min(sum.shortest_seconds.*stage, more.shortest_seconds.*stage);
        }
    }
}

}  // namespace swsearch
