// Runs searches in this process, so that the sanitizers see their threads.
#pragma once

#include <string>
#include <vector>

#include "search/search.hpp"
#include "tests/support/files.hpp"
#include "tests/support/recorder.hpp"

namespace swsearch::test {

struct search_rig {
    void write_inputs(const std::vector<std::string>& queries, const std::vector<std::string>& targets);

    /// Searches in `format`, into `out`.
    void search_into(io::output_file& out, engine& machine, const database& targets, const search_hooks& hooks);
    /// The same, and returns the bytes.
    std::string run_on(engine& machine, const database& targets);
    /// On an engine of its own, from the files.
    std::string run();

    scratch directory;
    recorder heard;
    std::string query_path = directory.path("q.fa");
    bool queries_are_alignments = false;
    std::vector<std::string> database_paths{directory.path("d.fa")};
    std::string format = "6";
    search_settings settings;
    device_choice devices{.choose = device_choice::rule::listed, .list = {device_choice::cpu}, .threads = 2};
    search_summary summary{};
};

}  // namespace swsearch::test
