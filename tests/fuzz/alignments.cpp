#include <algorithm>

#include "io/error.hpp"
#include "io/text/alignment_reader.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch;
    const fuzz::memory_file file(fuzz::text_of(data, size));
    io::read_alignments(file.path(), {.warn = [](const std::string&) {}}, [](const io::stacked_alignment& one) {
        fuzz::require(!one.query.empty() && io::all_residues(one.query));
        fuzz::require(std::ranges::all_of(one.rows, [&](const auto& row) { return row.size() == one.query.size(); }));
    });
    return 0;
} catch (const swsearch::io::error&) {
    return 0;
}
