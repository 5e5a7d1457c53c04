#include "io/bit_reader.hpp"

#include <algorithm>
#include <string>

#include "io/error.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t capacity = std::size_t{1} << 17U;
/// Zeros after the buffered bytes, so that a whole word can be loaded anywhere.
constexpr std::size_t padding = sizeof(std::uint64_t);

}  // namespace

bit_reader::bit_reader(input_file& file) : file_(file), buffer_(capacity + padding), at_{.bytes = buffer_.data()} {}

void bit_reader::refill() {
    const std::size_t kept = at_.end / 8 - at_.position / 8;
    std::memmove(buffer_.data(), &buffer_[at_.position / 8], kept);
    const std::size_t held = kept + file_.read(std::span(buffer_).first(capacity).subspan(kept));
    std::memset(&buffer_[held], 0, padding);
    at_.position %= 8;
    at_.end = 8 * held;
}

bool bit_reader::at_end() {
    if (at_.position == at_.end) {
        refill();
    }
    return at_.position == at_.end;
}

std::size_t bit_reader::read(std::span<char> buffer) {
    const std::size_t held = std::min((at_.end - at_.position) / 8, buffer.size());
    std::copy_n(&buffer_[at_.position / 8], held, buffer.data());
    at_.position += 8 * held;
    return held + file_.read(buffer.subspan(held));
}

void bit_reader::fail_cut_short() const {
    throw error(file_.name(), "the gzip data is cut short, or something else follows it");
}

void bit_reader::fail_damaged(std::string_view cause) const {
    throw error(file_.name(), std::string("the gzip data is damaged, or something else follows it: ").append(cause));
}

}  // namespace swsearch::io
