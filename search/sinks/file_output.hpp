#pragma once

#include <memory>
#include <string>

#include "io/output_file.hpp"
#include "search/search.hpp"

namespace swsearch {

struct file_output {
    io::output_file& file;
    std::string format_name;
    std::shared_ptr<const io::report_format> report;  ///< null if the format holds every score
    std::string database_name;                        ///< to show
};

/// Searches into a file of any format, which the caller then commits.
search_summary search_into(const file_output& out, engine& machine, const database& targets, const query_set& queries,
                           const search_settings& settings, const search_aids& aids);

}  // namespace swsearch
