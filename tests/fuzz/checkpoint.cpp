// The state of a search of data/queries.fa with -k 2, as in tests/stored.
#include "search/resume/checkpoint.hpp"

#include "app/option_values.hpp"
#include "io/error.hpp"
#include "search/resume/progress.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch;
    static warning_observer listener([](const std::string&) {});
    static const io::sequence_chunk queries = read_queries(SWSEARCH_DATA "/queries.fa", listener);
    search_options options;
    options.queries = options.database = &queries;
    options.filter.max_hits = 2;
    app::parse_format("6", options);
    io::output_file nowhere("/dev/null");
    search_plan plan(options, {}, nowhere, listener);

    // Otherwise next to no input would get past the checksum.
    const std::string_view bytes = fuzz::text_of(data, size);
    try {
        (void)read_checkpoint_header(bytes, "input");
    } catch (const io::error&) {  // NOLINT(bugprone-empty-catch)
    }
    (void)progress::restore(bytes.substr(std::min(size, sizeof(checkpoint_header))), plan, "input");
    plan.results->complete(plan.batches[0], {.sequences = 500, .residues = 200'000});
    plan.results->finish(plan.batches, {.sequences = 500, .residues = 200'000});
    return 0;
} catch (const swsearch::io::error&) {
    return 0;
} catch (const std::logic_error& failure) {
    // Only the checksum protects the scores.
    swsearch::fuzz::require(std::string_view(failure.what()).starts_with("traceback found no alignment"));
    return 0;
}
