#include "search/align/device_aligner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "align_kernels/cpu/cpu_aligner.hpp"

namespace swsearch {
namespace {

/// What a thread aligns in the time that a task takes to start and answer.
constexpr double host_cells_per_thread = 2e6;
/// A request is cut into about this many tasks for each device, as far as the bounds below allow. A task ends with its
/// slowest pair, so a few large ones leave less of a GPU idle.
constexpr double tasks_per_device = 2;
constexpr double least_task_cells = 2e8;
constexpr double most_task_cells = 8e9;
/// Bounds the letters that are translated or sent at once.
constexpr std::size_t most_task_letters = std::size_t{32} << 20U;
/// What a cell costs in a task, against one of the scan.
constexpr double aligned_cell_cost = 16;

letter_range rows_of(const region& part, const profile& query) {
    return {part.extent.rows.begin, std::min(part.extent.rows.end, static_cast<std::uint32_t>(query.size()))};
}

double cells_of_region(const region& part, const query_batch& batch) {
    constexpr double setting_up = 1e4;
    const letter_range rows = rows_of(part, batch.profile_of({part.query, part.extent.query_frame}));
    return setting_up + static_cast<double>(rows.size() * part.extent.window.size());
}

struct region_group {
    std::span<region* const> regions;
    double cells;
};

std::vector<region_group> groups_of(std::span<region* const> rest, const query_batch& batch, double most_cells) {
    std::vector<region_group> groups;
    while (!rest.empty()) {
        std::size_t count = 0;
        double cells = 0;
        for (std::size_t letters = 0; count < rest.size() && cells < most_cells && letters < most_task_letters;
             ++count) {
            cells += cells_of_region(*rest[count], batch);
            letters += rest[count]->extent.window.size();
        }
        groups.push_back({rest.first(count), cells});
        rest = rest.subspan(count);
    }
    return groups;
}

/// Moves the alignments from their regions' corners to their places in the pairs, and notes the regions that were
/// declined.
void hand_over(std::span<region* const> some, std::vector<pair_alignments> found, std::vector<region*>& declined) {
    for (std::size_t index = 0; index < some.size(); ++index) {
        const scored_window& extent = some[index]->extent;
        if (pair_alignments& own = found.at(index)) {
            some[index]->alignments.clear();
            for (traced_alignment& one : *own) {
                some[index]->alignments.push_back(
                    {.score = one.score,
                     .query_frame = extent.query_frame,
                     .target_frame = extent.target_frame,
                     .query = {extent.rows.begin + one.query.begin, extent.rows.begin + one.query.end},
                     .target = {extent.window.begin + one.target.begin, extent.window.begin + one.target.end},
                     .columns = std::move(one.columns)});
            }
        } else {
            declined.push_back(some[index]);
        }
    }
}

}  // namespace

void device_aligner::align(const alignment_request& request) {
    region_list left(request.regions.size());
    std::iota(left.begin(), left.end(), request.regions.data());
    if (!devices_.is_host_alone()) {
        left = align_on_devices(request, left);
    }
    left = align_on_host(request, left);
    if (!left.empty()) {
        throw std::runtime_error(fmt::format(
            "'{}' and '{}' align in so many places that they pass the limit on memory for a pair; cut the query "
            "into parts, or lower --evalue or --max-drop",
            io::id_of(plan_.queries.headers[request.batch.first + left.front()->query]),
            io::id_of(left.front()->target->header)));
    }
}

device_aligner::region_list device_aligner::align_on_devices(const alignment_request& request, const region_list& all) {
    const double cells = std::transform_reduce(all.begin(), all.end(), 0.0, std::plus{}, [&](const region* part) {
        return cells_of_region(*part, request.batch);
    });
    if (cells <= host_cells_per_thread * devices_.machine().threads().size()) {
        return all;
    }
    const std::vector<region_group> groups =
        groups_of(all, request.batch,
                  std::clamp(cells / tasks_per_device / static_cast<double>(devices_.workers().size()),
                             least_task_cells, most_task_cells));
    std::vector<region_list> declined(groups.size());
    std::vector<std::future<void>> tasks;
    tasks.reserve(groups.size());
    const std::stop_callback on_stop(request.stop, [this] { devices_.tasks().cancel(); });
    // The tasks use what this call holds, so it waits for them whatever happens.
    try {
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const std::span<region* const> some = groups[index].regions;
            const auto take = [some, &own = declined[index]](std::vector<pair_alignments> found) {
                own.clear();
                hand_over(some, std::move(found), own);
            };
            tasks.push_back(submit({request.batch, [=, this, &request] { return input_of(request.batch, some); }, take},
                                   groups[index].cells));
        }
    } catch (...) {
        devices_.tasks().fail(std::current_exception());
    }
    std::ranges::for_each(tasks, &std::future<void>::wait);
    if (const std::exception_ptr failure = devices_.tasks().error(); failure && !request.stop.stop_requested()) {
        std::rethrow_exception(failure);
    }
    region_list left;
    for (const region_list& some : declined) {
        left.insert(left.end(), some.begin(), some.end());
    }
    return left;
}

/// The result is ready once the task has been called back, or dropped.
std::future<void> device_aligner::submit(const align_job& job, double cells) {
    const auto done = std::make_shared<std::promise<void>>();
    std::future<void> outcome = done->get_future();
    scheduling::task made{
        .size = static_cast<std::uint64_t>(aligned_cell_cost * cells),
        .stages = align_stages([prepare = job.prepare](const scheduling::context&) { return prepare(); }, job.take,
                               devices_.workers()),
        .callback = [done] { done->set_value(); },
        .is_urgent = true};
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of what a std::function owns
    if (devices_.describer() != nullptr) {
        devices_.describer()->describe(made, job);
    }
    devices_.tasks().submit(std::move(made));
    return outcome;
}

device_aligner::region_list device_aligner::align_on_host(const alignment_request& request,
                                                          const region_list& all) const {
    engine& machine = devices_.machine();
    const std::unique_ptr<batch_aligner> host = cpu::make_aligner(machine.simd(), machine.threads(), request.is_urgent);
    region_list left;
    for (const region_group& group : groups_of(all, request.batch, INFINITY)) {
        const align_input input = input_of(request.batch, group.regions);
        host->download({input.queries, input.pairs});
        host->compute(request.stop);
        hand_over(group.regions, host->readback(), left);
    }
    return left;
}

align_input device_aligner::input_of(const query_batch& batch, std::span<region* const> some) const {
    const frame_set& frames = plan_.method.targets;
    align_input input{.queries = batch.profiles};
    input.pairs.reserve(some.size());
    for (const region* part : some) {
        const scored_window& extent = part->extent;
        const profile& query = batch.profile_of({part->query, extent.query_frame});
        const std::string_view stored = part->target->stored(frames, extent.target_frame, extent.window);
        input.pairs.push_back({.query = static_cast<std::uint32_t>(&query - batch.profiles.data()),
                               .rows = rows_of(*part, query),
                               .target = frames.is_verbatim(extent.target_frame)
                                             ? stored
                                             : input.letters.emplace_back(frames.read(stored, extent.target_frame)),
                               .score = extent.score,
                               .is_exact = part->is_best,
                               .rules = part->rules,
                               .seeds = part->seeds});
    }
    return input;
}

}  // namespace swsearch
