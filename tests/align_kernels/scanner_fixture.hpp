#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "align_kernels/cpu/thread_pool.hpp"
#include "align_kernels/cuda/gpu_options.hpp"
#include "align_kernels/ladder/ladder.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {

struct scanner_kind {
    std::string name;  ///< an instruction set, or something that starts with "gpu"
    cuda::gpu_options gpu{};
    int threads = 2;
    /// If not 0, requests last, and the second scanner finds what the first has kept.
    std::size_t kept_bytes = 0;
};

/// Every back end against the scalar reference. Each request goes to a scanner that bounds wherever it can and to one
/// that chooses, and those two take all of a test's requests.
class Scanner : public testing::TestWithParam<scanner_kind> {
protected:
    using sequences = std::vector<std::string>;

    void SetUp() override;

    /// [query][target]
    static std::vector<std::vector<int>> reference_scores(const std::vector<profile>& queries,
                                                          const sequences& targets);

    /// Without floors, every positive score is asked for.
    void expect_reference(const scoring_scheme& scheme, const sequences& queries, const sequences& targets,
                          const std::vector<int>& floors = {});
    void expect_scores(const std::vector<profile>& queries, const sequences& targets, std::vector<int> floors,
                       const std::vector<std::vector<int>>& scores, std::size_t wanted = UINT32_MAX);

    /// From the scanner that chooses.
    scan_result scan(const scan_request& request);

    /// The share of the latest request's cells that each scanner scored again.
    std::array<double, 2> rescored{};
    static constexpr std::size_t always = 0;
    static constexpr std::size_t choosing = 1;

private:
    cpu::thread_pool threads_{GetParam().threads};
    std::array<std::unique_ptr<scanner>, 2> scanners_;
};

}  // namespace swsearch::test
