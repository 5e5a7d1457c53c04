#pragma once

#include <future>
#include <vector>

#include "search/align/align_task.hpp"
#include "search/align/aligner.hpp"
#include "search/engine/device_turn.hpp"
#include "search/plan/search_plan.hpp"

namespace swsearch {

/// Gives regions to the devices, as tasks that go ahead of the scan's. The engine's threads take what a device
/// declines, a request too small to be worth a task, and everything if this host's CPU is the only device.
class device_aligner final : public aligner {
public:
    /// Both must outlive this, and the turn must have begun before the first request.
    device_aligner(const search_plan& plan, device_turn& devices) : plan_(plan), devices_(devices) {}

    void align(const alignment_request& request) override;

private:
    using region_list = std::vector<region*>;

    /// Each of these returns the regions that are left.
    [[nodiscard]] region_list align_on_devices(const alignment_request& request, const region_list& all);
    [[nodiscard]] region_list align_on_host(const alignment_request& request, const region_list& all) const;
    [[nodiscard]] std::future<void> submit(const align_job& job, double cells);
    [[nodiscard]] align_input input_of(const query_batch& batch, std::span<region* const> some) const;

    const search_plan& plan_;
    device_turn& devices_;
};

}  // namespace swsearch
