#include "search/letters/frames.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "io/residues.hpp"

namespace swsearch {

frame_set::frame_set(strands chosen, std::optional<genetic_code> code)
    : frames_(code ? std::vector{1, 2, 3, -1, -2, -3} : std::vector{1, -1}), code_(std::move(code)) {
    std::erase_if(frames_, [chosen](int frame) { return chosen == (frame > 0 ? strands::minus : strands::plus); });
}

std::size_t frame_set::frame_length(std::size_t length, int frame) const {
    return translates() ? (length - std::min<std::size_t>(length, std::abs(frame) - 1)) / 3 : length;
}

letter_range frame_set::source(std::size_t length, int frame, letter_range range) const {
    const auto whole = static_cast<std::uint32_t>(length);
    if (translates()) {
        const std::uint32_t skipped = std::abs(frame) - 1;
        range = {.begin = skipped + 3 * range.begin, .end = skipped + 3 * range.end};
    }
    return frame > 0 ? range : letter_range{.begin = whole - range.end, .end = whole - range.begin};
}

std::string frame_set::read(std::string_view letters, int frame) const {
    if (code_) {
        return code_->translate(letters, frame < 0);
    }
    return frame < 0 ? io::reverse_complement(letters) : std::string(letters);
}

}  // namespace swsearch
