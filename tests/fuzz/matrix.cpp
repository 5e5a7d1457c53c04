#include "align_kernels/traceback/reference.hpp"
#include "io/error.hpp"
#include "search/plan/matrix_file.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch;
    const scoring_scheme scheme{.matrix = read_matrix_file(fuzz::memory_file(fuzz::text_of(data, size)).path()).matrix,
                                .gaps = {.open = 11, .extend = 1}};
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*az";
    const profile query(scheme, letters);
    fuzz::require(reference_score(query, letters) <= query.perfect_score());
    return 0;
} catch (const swsearch::io::error&) {
    return 0;
}
