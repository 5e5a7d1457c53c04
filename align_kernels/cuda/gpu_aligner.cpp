#include "align_kernels/cuda/gpu_aligner.hpp"

#include <cstring>
#include <optional>
#include <utility>

#include "align_kernels/cuda/align_plan.hpp"
#include "align_kernels/cuda/kernels.hpp"
#include "align_kernels/cuda/workspace.hpp"
#include "align_kernels/traceback/framing_aligner.hpp"

namespace swsearch::cuda {
namespace {

class gpu_aligner final : public batch_aligner {
public:
    gpu_aligner(cudaStream_t stream, const gpu_options& options)
        : space_(stream, inspect_card(options), options.memory_bytes),
          limits_{.memory_bytes = options.memory_bytes,
                  .multiprocessors = static_cast<std::size_t>(space_.card().multiprocessors),
                  .shared_bytes = space_.card().shared_bytes,
                  .team_cells = options.team_cells} {
        // This loads the kernel, which during a search would wait for all work on the card. Aligners on other threads
        // set the same value.
        check(cudaFuncSetAttribute(align_kernel(), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(limits_.shared_bytes)),
              "loading a kernel");
    }

    void download(const align_request& request) override {
        request_ = request;
        found_.assign(request.pairs.size(), std::nullopt);
        upload(0);
    }

    /// A request that the memory cannot hold at once takes several turns.
    void compute(const std::stop_token& stop) override {
        for (launch(); plan_->end() < request_.pairs.size() && !stop.stop_requested(); launch()) {
            read();
            upload(plan_->end());
        }
    }

    std::vector<pair_alignments> readback() override {
        read();
        plan_.reset();
        return std::exchange(found_, {});
    }

private:
    void upload(std::size_t first) {
        if (plan_.emplace(request_, first, limits_).blocks() > 0) {
            // Growing would wait for the whole card.
            space_.upload(limits_.memory_bytes, plan_->map().output, [this](std::byte* host) { plan_->stage(host); });
        }
    }

    void launch() {
        if (plan_->blocks() == 0) {
            return;
        }
        cudaLaunchConfig_t shape{};
        shape.gridDim = static_cast<unsigned>(plan_->blocks());
        shape.blockDim = static_cast<unsigned>(plan_->warps() * warp_lanes);
        shape.dynamicSmemBytes = plan_->shared_bytes();
        space_.launch(align_kernel(), shape, plan_->arguments(space_.device()));
    }

    template <class value>
    std::vector<value> fetch(std::size_t offset, std::size_t count) {
        std::vector<value> values;
        values.reserve(count);
        space_.read_each<value>(offset, count, [&](value next) { values.push_back(next); });
        return values;
    }

    void read() {
        if (plan_->blocks() == 0) {
            return;
        }
        const std::vector<std::byte> start = fetch<std::byte>(0, plan_->map().codes);
        align_counters counters{};
        std::memcpy(&counters, &start[plan_->map().counters], sizeof counters);
        plan_->read(start,
                    fetch<std::uint32_t>(plan_->map().output, std::min(counters.words_taken, counters.words_valid)),
                    found_);
    }

    workspace space_;
    align_limits limits_;
    align_request request_;
    std::optional<align_plan> plan_;
    std::vector<pair_alignments> found_;
};

}  // namespace

std::unique_ptr<batch_aligner> make_aligner(CUstream_st* stream, const gpu_options& options) {
    return with_framing(std::make_unique<gpu_aligner>(stream, options));
}

}  // namespace swsearch::cuda
