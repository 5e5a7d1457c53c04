// The state of a search of data/queries.fa with -k 2, as in tests/stored.
#include "search/resume/checkpoint.hpp"

#include "io/error.hpp"
#include "search/align/device_aligner.hpp"
#include "search/output/hit_rows.hpp"
#include "search/resume/progress.hpp"
#include "search/select/selection.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch;
    static warning_observer listener([](const std::string&) {});
    static const query_set queries = read_queries({SWSEARCH_DATA "/queries.fa"}, listener);
    static engine machine({.choose = device_choice::rule::listed, .list = {device_choice::cpu}});
    search_settings settings;
    settings.limits = {.max_hits = 2, .plain = true};
    // The seed of version 2 is of such a search.
    if (size > offsetof(checkpoint_header, version) && data[offsetof(checkpoint_header, version)] == 2) {
        settings.limits.max_alignments = 3;
        settings.limits.composition = true;
    }
    const search_plan plan(queries, {.kind = {letter_kind::protein}}, settings, io::report_needs{}, machine, listener);
    candidate_table candidates(plan);

    // Otherwise next to no input would get past the checksum.
    const std::string_view bytes = fuzz::text_of(data, size);
    try {
        (void)read_checkpoint_header(bytes, "input");
    } catch (const io::error&) {  // NOLINT(bugprone-empty-catch)
    }
    try {
        scheduling::message_reader in(bytes.substr(std::min(size, sizeof(checkpoint_header))));
        (void)progress::restore(in, plan.batches, candidates);
    } catch (const std::out_of_range&) {
        return 0;
    }
    device_turn devices(machine, {}, nullptr);
    devices.begin(listener, {});
    device_aligner alignments(plan, devices);
    const selection_context context{plan, alignments, machine.threads(), {}};
    for (const query_result& result : select_hits(context, plan.batches[0], candidates.of(plan.batches[0]),
                                                  {.sequences = 500, .residues = 200'000})) {
        for (const hit& found : result.hits) {
            fuzz::require(full_row(plan, result, found, found.alignments.front()).length() > 0);
        }
    }
    return 0;
} catch (const std::logic_error& failure) {
    // Only the checksum protects the scores.
    swsearch::fuzz::require(std::string_view(failure.what()).starts_with("traceback found no alignment"));
    return 0;
}
