#include "search/align/cpu_aligner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <tuple>

#include "align_kernels/cpu/pair_aligner.hpp"

namespace swsearch {
namespace {

/// A few milliseconds of work.
constexpr double job_cells = 2e7;
/// Less work than that is still shared among some threads, in jobs that are worth waking one.
constexpr double least_jobs = 8;
constexpr double least_job_cells = 3e5;

/// About the cells that aligning it takes.
double cost_of(const region& part, const query_batch& batch) {
    constexpr double setting_up = 1e4;
    const std::size_t rows = batch.profile_of({part.query, part.extent.query_frame}).size();
    return setting_up + static_cast<double>(std::min(rows, part.extent.rows.size()) * part.extent.window.size());
}

struct alignment_job {
    std::span<region> regions;
    double cells;
};

/// The longest come first, so that they do not finish last.
std::vector<alignment_job> jobs_of(const alignment_request& request) {
    const auto cost = [&](const region& part) { return cost_of(part, request.batch); };
    const double all = std::transform_reduce(request.regions.begin(), request.regions.end(), 0.0, std::plus{}, cost);
    const double most = std::clamp(all / least_jobs, least_job_cells, job_cells);
    std::vector<alignment_job> jobs;
    for (std::span rest = request.regions; !rest.empty();) {
        double cells = cost(rest.front());
        std::size_t count = 1;
        while (count < rest.size() && cells + cost(rest[count]) <= most) {
            cells += cost(rest[count++]);
        }
        jobs.push_back({.regions = rest.first(count), .cells = cells});
        rest = rest.subspan(count);
    }
    std::ranges::stable_sort(jobs, std::greater{}, &alignment_job::cells);
    return jobs;
}

std::vector<column_run> runs_of(std::string_view columns) {
    std::vector<column_run> runs;
    while (!columns.empty()) {
        const std::size_t length = std::min(columns.find_first_not_of(columns.front()), columns.size());
        runs.push_back({.kind = columns.front(), .length = static_cast<std::uint32_t>(length)});
        columns.remove_prefix(length);
    }
    return runs;
}

/// The path counts from the region's corner.
hsp place_in_pair(const scored_alignment& found, const scored_window& extent) {
    const auto shifted = [](std::uint32_t by, std::size_t begin, std::size_t end) {
        return letter_range{.begin = static_cast<std::uint32_t>(by + begin),
                            .end = static_cast<std::uint32_t>(by + end)};
    };
    const alignment& path = found.path;
    return {.score = found.score,
            .query_frame = extent.query_frame,
            .target_frame = extent.target_frame,
            .query = shifted(extent.rows.begin, path.query_begin, path.query_end),
            .target = shifted(extent.window.begin, path.target_begin, path.target_end),
            .columns = runs_of(path.columns)};
}

}  // namespace

void cpu_aligner::align(const alignment_request& request) {
    const std::vector<alignment_job> jobs = jobs_of(request);
    machine_.threads().for_each(
        jobs.size(), [&](std::size_t job) { align_some(request, jobs[job].regions); }, request.is_urgent);
}

void cpu_aligner::align_some(const alignment_request& request, std::span<region> some) const {
    // Regions with one query's frame and rows are taken together, so that it is laid out once.
    const auto layout_of = [](const region* part) {
        return std::tuple(part->query, part->extent.query_frame, part->extent.rows.begin, part->extent.rows.end);
    };
    std::vector<region*> in_order(some.size());
    std::iota(in_order.begin(), in_order.end(), some.data());
    std::ranges::sort(in_order, {}, layout_of);

    std::optional<cpu::pair_aligner> pairs;
    for (std::size_t next = 0; next < in_order.size() && !request.stop.stop_requested(); ++next) {
        region& part = *in_order[next];
        const scored_window& extent = part.extent;
        const auto rows = [&] {
            return request.batch.profile_of({part.query, extent.query_frame})
                .slice(extent.rows.begin, extent.rows.size());
        };
        if (!pairs) {
            pairs.emplace(rows(), machine_.simd());
        } else if (layout_of(&part) != layout_of(in_order[next - 1])) {
            pairs->load(rows());
        }
        const std::string letters = part.target->read(plan_.method.targets, extent.target_frame, extent.window);
        try {
            for (const scored_alignment& found : pairs->align_all(letters, extent.score, part.rules, request.stop)) {
                part.alignments.push_back(place_in_pair(found, extent));
            }
        } catch (const std::length_error&) {
            throw std::runtime_error(fmt::format(
                "'{}' and '{}' align in so many places that they pass the limit of 1 GB for a pair; cut the query "
                "into parts, or lower --evalue or --max-drop",
                io::id_of(plan_.queries.headers[request.batch.first + part.query]), io::id_of(part.target->header)));
        }
    }
}

}  // namespace swsearch
