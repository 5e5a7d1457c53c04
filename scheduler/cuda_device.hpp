#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "scheduler/device.hpp"

struct CUstream_st;

namespace swsearch::scheduling {

/// The number of GPUs that CUDA sees. Throws with the reason if there is none.
[[nodiscard]] int count_gpus();

/// A GPU with a stream of the highest priority for each slot. A stage queues its work on its slot's stream.
class cuda_device final : public device {
public:
    /// Creates the CUDA context, and leaves the GPU current on this thread. `kernels` of the slots run kernels at once,
    /// while the others copy or stand ready.
    cuda_device(int ordinal, std::size_t slots, std::size_t kernels);

    void execute(const task& work, stage step, placement where) override;

    [[nodiscard]] CUstream_st* stream(std::size_t slot) const { return streams_[slot].get(); }
    [[nodiscard]] std::size_t free_memory() const;

private:
    struct stream_deleter {
        void operator()(CUstream_st* stream) const;
    };

    int ordinal_;
    std::vector<std::unique_ptr<CUstream_st, stream_deleter>> streams_;
};

}  // namespace swsearch::scheduling
