#include "scheduler/timeline.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace swsearch::scheduling {

void timeline::record(const event& happened) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(happened);
}

std::vector<timeline::event> timeline::events() const {
    const std::scoped_lock lock(mutex_);
    return events_;
}

std::string timeline::json() const {
    const std::scoped_lock lock(mutex_);
    const auto first = std::ranges::min_element(events_, {}, &event::begin);
    std::map<std::string_view, std::size_t> host_rows;
    auto events = nlohmann::json::array();
    for (const event& next : events_) {
        const std::size_t row =
            next.where ? next.where->slot : host_rows.try_emplace(next.name, host_rows.size()).first->second;
        events.push_back({{"name", next.name},
                          {"ph", "X"},
                          {"pid", next.where ? next.where->device + 1 : 0},
                          {"tid", row},
                          {"ts", 1e6 * seconds(next.begin - first->begin)},
                          {"dur", 1e6 * seconds(next.end - next.begin)},
                          {"args", {{"task", next.task}, {"size", next.size}}}});
    }
    return nlohmann::json{{"traceEvents", std::move(events)}}.dump() + '\n';
}

}  // namespace swsearch::scheduling
