// A request takes one *pass* as a rule. It takes more if it must be split to fit the memory, or if scores overflow.
#include "align_kernels/cuda/gpu_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "align_kernels/cuda/memory.hpp"
#include "align_kernels/cuda/pass_plan.hpp"
#include "align_kernels/cuda/precision.hpp"

namespace swsearch::cuda {
namespace {

constexpr std::size_t piece_length = 8192;
/// Enough for a usual chunk. Score matrices come back through it in parts.
constexpr std::size_t staging_bytes = std::size_t{3} << 20U;
/// The kernels index the score matrix with 32 bits.
constexpr std::size_t most_pairs = std::size_t{1} << 30U;

card_traits inspect_card(const gpu_options& options) {
    int card = 0;
    int multiprocessors = 0;
    int shared = 0;
    cudaFuncAttributes code{};
    constexpr const char* action = "being inspected";
    check(cudaGetDevice(&card), action);
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, card), action);
    check(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), action);
    check(cudaFuncGetAttributes(&code, prepare_kernel()), "loading the kernels");
    return {.multiprocessors = multiprocessors,
            .shared_bytes = std::min(options.shared_bytes, static_cast<std::size_t>(shared)),
            .dpx = code.ptxVersion >= 90};
}

void sort_and_deduplicate(std::vector<std::uint32_t>& indices) {
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

class gpu_scanner final : public scanner {
public:
    gpu_scanner(cudaStream_t stream, const gpu_options& options)
        : stream_(stream),
          memory_limit_(options.memory_bytes),
          card_(inspect_card(options)),
          arithmetic_(choose_arithmetic(card_, options.cells)) {}

    void download(const scan_request& request) override {
        request_ = request;
        narrow_ = choose_precision(request.scheme(), card_, arithmetic_);
        wide_ = choose_precision(request.scheme(), card_, arithmetic::int32);
        pieces_ = target_pieces(request, {.length = piece_length, .group = block_warps});
        found_.clear();
        waiting_ = {{.block = pair_grid::whole(request.queries.size(), pieces_.letters().size()), .cells = &narrow_}};
        download_next_pass();
    }

    void compute(const std::stop_token& stop) override {
        run_pass();
        while ((counts_.overflowed != 0 || !waiting_.empty()) && !stop.stop_requested()) {
            read_pass();
            download_next_pass();
            run_pass();
        }
    }

    std::vector<found_pair> readback() override {
        read_pass();
        return pieces_.locate(std::exchange(found_, {}));
    }

private:
    struct pass {
        pair_grid block;
        const precision* cells;
    };

    [[nodiscard]] pass_input input() const {
        return {.request = request_, .pieces = pieces_.letters(), .exact_below = cells_->exact_below};
    }

    template <class value>
    [[nodiscard]] value* on_device(std::size_t offset) const {
        return reinterpret_cast<value*>(device_.data() + offset);
    }

    void download_next_pass() {
        while (true) {
            pass next = std::move(waiting_.back());
            waiting_.pop_back();
            cells_ = next.cells;
            plan_.emplace(input(), std::move(next.block), cells_->variants,
                          pass_limits{.multiprocessors = card_.multiprocessors, .memory_bytes = memory_limit_});
            if (plan_->map().end <= memory_limit_ && plan_->pairs() <= most_pairs) {
                break;
            }
            split(plan_->block());
        }
        const memory_map& map = plan_->map();
        device_.reserve(map.end, std::min(memory_limit_, 3 * map.end), "allocating memory (--gpu-memory sets a limit)");
        staging_.reserve(std::max(map.scores, staging_bytes), std::max(map.scores, staging_bytes) / 4 * 5,
                         "pinning host memory");
        plan_->stage(input(), staging_.data());
        copy(device_.data(), staging_.data(), map.scores, cudaMemcpyHostToDevice);
    }

    void split(pair_grid block) {
        if (block.pieces.size() == 1 && block.queries.size() == 1) {
            throw std::runtime_error(fmt::format(
                "a query of {} letters against a target of {} needs {} MB of GPU memory, and a task may use {} MB: "
                "raise --gpu-memory or use --devices cpu",
                request_.queries[block.queries[0]].size(), pieces_.letters()[block.pieces[0]].size(),
                divide_up(plan_->map().end, 1U << 20U), memory_limit_ >> 20U));
        }
        pair_grid other = block;
        const auto side = block.pieces.size() > 1 ? &pair_grid::pieces : &pair_grid::queries;
        const std::size_t half = (block.*side).size() / 2;
        (block.*side).resize(half);
        (other.*side).erase((other.*side).begin(), (other.*side).begin() + static_cast<std::ptrdiff_t>(half));
        waiting_.push_back({.block = std::move(block), .cells = cells_});
        waiting_.push_back({.block = std::move(other), .cells = cells_});
    }

    void run_pass() {
        const memory_map& map = plan_->map();
        const auto queries = static_cast<std::uint32_t>(plan_->block().queries.size());
        launch_small(prepare_kernel(), prepare_arguments{.letters = on_device<uint4>(map.rows),
                                                         .letter_vectors = (map.scores - map.rows) / sizeof(uint4),
                                                         .codes = on_device<std::uint8_t>(map.codes),
                                                         .zeros = on_device<uint4>(map.scores),
                                                         .zero_vectors = (map.selected - map.scores) / sizeof(uint4)});
        launch_sweeps();
        launch_small(select_kernel(),
                     select_arguments{.scores = on_device<std::int32_t>(map.scores),
                                      .pairs = static_cast<std::uint32_t>(plan_->pairs()),
                                      .queries = queries,
                                      .floors = on_device<std::int32_t>(map.floors),
                                      .exact_below = cells_->exact_below,
                                      .counts = on_device<selection_counts>(map.counts),
                                      .selected = on_device<scored_pair>(map.selected),
                                      .capacity = static_cast<std::uint32_t>(plan_->selection_capacity())});
        // A copy that waits for a kernel would hold up the copies of other streams, which queue behind it.
        check(cudaStreamSynchronize(stream_), "searching");
        read_each<selection_counts>(map.counts, 1, [this](selection_counts counts) { counts_ = counts; });
    }

    template <class arguments>
    void launch(const void* kernel, cudaLaunchConfig_t shape, arguments values) {
        void* parameter = &values;
        shape.stream = stream_;
        check(cudaLaunchKernelExC(&shape, kernel, &parameter), "starting a kernel");
    }

    template <class arguments>
    void launch_small(const void* kernel, arguments values) {
        cudaLaunchConfig_t shape{};
        shape.gridDim = card_.multiprocessors / 2 + 1;
        shape.blockDim = 1024;
        launch(kernel, shape, values);
    }

    void launch_sweeps() {
        const memory_map& map = plan_->map();
        const sweep_variant& variant = plan_->variant();
        // Scanners on other threads set this too, so all of them set the same value.
        check(cudaFuncSetAttribute(variant.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(card_.shared_bytes)),
              "loading a kernel");
        cudaLaunchAttribute lowest_priority{.id = cudaLaunchAttributePriority, .pad = {}, .val = {.priority = 0}};
        cudaLaunchConfig_t shape{.gridDim = {1, static_cast<unsigned>(plan_->track_groups())},
                                 .blockDim = {block_warps * warp_lanes},
                                 .dynamicSmemBytes = variant.shared_bytes(request_.scheme().matrix),
                                 .stream = stream_,
                                 .attrs = &lowest_priority,
                                 .numAttrs = 1};
        sweep_arguments level{.words = on_device<std::uint32_t>(map.words),
                              .tracks = on_device<track>(map.tracks),
                              .tiles = on_device<tile>(map.tiles),
                              .rows = on_device<std::uint8_t>(map.rows),
                              .table = on_device<std::int32_t>(map.table),
                              .edges = on_device<void>(map.edges),
                              .scores = on_device<std::int32_t>(map.scores),
                              .steps = static_cast<std::uint32_t>(plan_->steps()),
                              .queries = static_cast<std::uint32_t>(plan_->block().queries.size()),
                              .end_code = static_cast<std::uint32_t>(request_.scheme().matrix.letters() + 1),
                              .open = variant.open,
                              .extend = variant.extend};
        for (const std::uint32_t tiles : plan_->levels()) {
            shape.gridDim.x = tiles;
            launch(variant.function, shape, level);
            level.tiles += tiles;
            level.rows += std::size_t{tiles} * 2 * warp_lanes * variant.rows;
        }
    }

    /// Adds the pass's scores to found_. Where some overflowed, their queries and pieces all meet again in 32 bits.
    void read_pass() {
        const pair_grid& block = plan_->block();
        const std::size_t before = found_.size();
        pair_grid again;
        const auto accept = [&](std::size_t query_place, std::size_t piece_place, int score) {
            const scored_pair pair{
                .query = block.queries[query_place], .target = block.pieces[piece_place], .score = score};
            if (score >= cells_->exact_below) {
                again.queries.push_back(pair.query);
                again.pieces.push_back(pair.target);
            } else if (score >= request_.floors[pair.query]) {
                found_.push_back(pair);
            }
        };
        if (counts_.selected <= plan_->selection_capacity()) {
            read_each<scored_pair>(plan_->map().selected, counts_.selected,
                                   [&](scored_pair pair) { accept(pair.query, pair.target, pair.score); });
        } else {
            found_.reserve(before + counts_.selected);
            std::size_t query = 0;
            std::size_t piece = 0;
            read_each<std::int32_t>(plan_->map().scores, plan_->pairs(), [&](int score) {
                accept(query, piece, score);
                if (++query == block.queries.size()) {
                    query = 0;
                    ++piece;
                }
            });
        }
        if (again.queries.empty()) {
            return;
        }
        sort_and_deduplicate(again.queries);
        sort_and_deduplicate(again.pieces);
        const auto comes_again = [&](const scored_pair& pair) {
            return std::ranges::binary_search(again.queries, pair.query) &&
                   std::ranges::binary_search(again.pieces, pair.target);
        };
        found_.erase(std::remove_if(found_.begin() + static_cast<std::ptrdiff_t>(before), found_.end(), comes_again),
                     found_.end());
        waiting_.push_back({.block = std::move(again), .cells = &wide_});
    }

    template <class value, class consumer>
    void read_each(std::size_t offset, std::size_t count, consumer consume) {
        const std::size_t capacity = staging_.size() / sizeof(value);
        for (std::size_t done = 0; done < count; done += capacity) {
            const std::size_t part = std::min(capacity, count - done);
            copy(staging_.data(), on_device<value>(offset) + done, part * sizeof(value), cudaMemcpyDeviceToHost);
            std::for_each_n(reinterpret_cast<const value*>(staging_.data()), part, consume);
        }
    }

    void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
        check(cudaMemcpyAsync(to, from, bytes, direction, stream_), "copying");
        check(cudaStreamSynchronize(stream_), "copying");
    }

    cudaStream_t stream_;
    std::size_t memory_limit_;
    card_traits card_;
    arithmetic arithmetic_;
    device_buffer device_;
    pinned_buffer staging_;

    scan_request request_;
    precision narrow_{};
    precision wide_{};
    target_pieces pieces_;
    std::vector<pass> waiting_;
    std::vector<scored_pair> found_;

    const precision* cells_ = nullptr;
    std::optional<pass_plan> plan_;
    selection_counts counts_{};
};

}  // namespace

std::unique_ptr<scanner> make_scanner(CUstream_st* stream, const gpu_options& options) {
    return std::make_unique<gpu_scanner>(stream, options);
}

}  // namespace swsearch::cuda
