#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "io/output_file.hpp"
#include "io/tabular.hpp"
#include "search/collector.hpp"
#include "search/options.hpp"

namespace swsearch {

struct reported_hit {
    std::string_view query_header;
    std::string_view query;
    std::shared_ptr<const kept_target> target;
    int score;
    double bits = 0;
    double evalue = 0;
};

/// Aligns and formats hits on all threads, some thousands at a time, and writes them in the order given.
class hit_writer {
public:
    /// All arguments must outlive this.
    hit_writer(const search_options& options, const io::tabular_format& format, io::output_file& out);

    void add(reported_hit row);
    void flush();

private:
    void describe(std::string& out, const reported_hit& row, cpu::pair_aligner& aligner) const;

    const scoring_scheme& scheme_;
    const io::tabular_format& format_;
    bool aligns_;
    io::output_file& out_;
    cpu::simd_kernels simd_;
    int threads_;
    std::vector<reported_hit> waiting_;
    std::size_t waiting_letters_ = 0;
};

}  // namespace swsearch
