#include "io/error.hpp"
#include "tests/fuzz/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace swsearch::fuzz;
    read_sequences(memory_file(text_of(data, size)), 1 + size % 5);
    return 0;
} catch (const swsearch::io::error&) {
    return 0;
}
