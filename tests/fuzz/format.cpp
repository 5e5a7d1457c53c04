#include "search/output/destination.hpp"
#include "search/request/settings.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch;
    const std::string text(fuzz::text_of(data, size));
    if (const auto report = output_format(text.substr(0, text.find('>'))).report) {
        // What follows the format serves as the headers.
        const std::string_view header = std::string_view(text).substr(std::min(text.find('>'), text.size()));
        const io::hit_row hit{.query = {header, 5, 1, 2, 4, "AC-T"},
                              .target = {header, 9, -1, 8, 5, "ACGA"},
                              .query_letters = "GACTG",
                              .positive = "++  "};
        std::string out =
            report->before_hits({}, {.number = 0, .header = header, .letters = "GACTG", .hits = {&hit, 1}});
        report->append(out, hit);
        out += report->after_hits({}, {.number = 0, .header = header, .letters = "GACTG", .hits = {&hit, 1}}) +
               report->closing({});
        fuzz::require(out.ends_with('\n'));
    }
    return 0;
} catch (const swsearch::usage_error&) {
    return 0;
}
