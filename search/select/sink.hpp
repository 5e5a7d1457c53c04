// Where results go: a report format, the API, or whatever else wants them.
#pragma once

#include <memory>
#include <vector>

#include <cstddef>
#include <cstdint>
#include <optional>
#include "io/report/report_format.hpp"
#include "search/align/aligner.hpp"
#include "search/database/database.hpp"
#include "search/plan/hit_rules.hpp"
#include "search/plan/search_plan.hpp"

namespace swsearch {

struct hit {
    std::uint64_t number;  ///< the target's place in the database
    std::shared_ptr<const kept_target> target;
    std::vector<hsp> alignments;  ///< the best first
};

struct query_result {
    std::size_t query;        ///< its place among the plan's
    database_size database;   ///< as E-values assume it
    std::vector<hit> hits{};  ///< the best first
    /// The first target that the limit on hits left out, if it passes the other limits.
    std::optional<hit_rank> first_cut{};
};

/// Takes each query's result. Calls come one at a time, though not all from one thread.
class sink {
public:
    sink() = default;
    sink(const sink&) = delete;
    sink& operator=(const sink&) = delete;
    virtual ~sink() = default;

    [[nodiscard]] virtual io::report_needs needs() const = 0;

    /// With `resumes`, the output already has all that came before the last checkpoint.
    virtual void begin(std::shared_ptr<const search_plan> plan, bool resumes) = 0;
    /// The results of the next queries, one for each.
    virtual void take(std::vector<query_result> results) = 0;
    /// Brings the output up to date, for a checkpoint.
    virtual void flush() {}
    virtual void finish() {}
};

}  // namespace swsearch
