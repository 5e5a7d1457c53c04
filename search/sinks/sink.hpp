// Where results go: a report format, the API, or whatever else wants them.
#pragma once

#include <memory>
#include <vector>

#include "io/report_format.hpp"
#include "io/score_writer.hpp"
#include "search/search_plan.hpp"
#include "search/select/query_result.hpp"

namespace swsearch {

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

/// Takes every pair's score, in place of results.
using score_sink = io::score_writer;

}  // namespace swsearch
