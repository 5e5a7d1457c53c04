#include "align_kernels/ladder/pieces.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "align_kernels/ladder/tracks.hpp"

namespace swsearch {

namespace {

struct cutting {
    std::size_t length;
    std::size_t overlap;
};

std::size_t total_letters(std::span<const std::string_view> targets) {
    std::size_t letters = 0;
    for (const std::string_view target : targets) {
        letters += target.size();
    }
    return letters;
}

cutting usual_cutting(std::size_t targets, std::size_t letters, piece_shape shape, std::size_t overlap) {
    const std::size_t length = std::max(8 * overlap, std::min(shape.length, letters / 64));
    const std::size_t pieces = letters / (length - overlap) / shape.group * shape.group;
    // Each target may leave one piece partly filled.
    return {.length = pieces >= 4 * targets ? letters / (pieces - targets) + overlap : length, .overlap = overlap};
}

/// Where long queries would leave so few pieces that they could not keep the device busy, this makes more.
cutting busy_cutting(std::size_t queries, std::span<const std::string_view> targets, piece_shape shape,
                     std::size_t overlap) {
    const std::size_t letters = total_letters(targets);
    const cutting usual = usual_cutting(targets.size(), letters, shape, overlap);
    const std::size_t wanted = divide_up(divide_up(shape.busy_pairs, queries), shape.group) * shape.group;
    const std::size_t length = std::max(shape.length, overlap + std::max(overlap, divide_up(letters, wanted)));
    return shape.busy_pairs > 1 && length < usual.length ? cutting{length, overlap} : usual;
}

cutting kept_cutting(std::span<const std::string_view> targets, piece_shape shape, std::size_t span) {
    const std::size_t overlap = std::bit_ceil(span);
    const std::size_t letters = total_letters(targets);
    const cutting usual = usual_cutting(targets.size(), letters, shape, overlap);
    // All short queries share one cutting, with pieces as long as a GPU's shortest tracks.
    const cutting quick{.length = std::max<std::size_t>(2 * overlap, 2560),
                        .overlap = std::max<std::size_t>(overlap, 1024)};
    std::size_t added = 0;
    for (const std::string_view target : targets) {
        if (target.size() > quick.length) {
            added += (target.size() - quick.overlap - 1) / (quick.length - quick.overlap) * quick.overlap;
        }
    }
    return quick.length < usual.length && 16 * added <= letters ? quick : usual;
}

}  // namespace

target_pieces::target_pieces(std::span<const profile> queries, std::span<const std::string_view> targets,
                             piece_shape shape)
    : whole_(targets) {
    std::size_t span = 0;
    for (const profile& query : queries) {
        span = std::max(span, query.longest_span());
    }
    const cutting cut =
        shape.is_kept ? kept_cutting(targets, shape, span) : busy_cutting(queries.size(), targets, shape, span);
    if (std::ranges::all_of(targets, [&](std::string_view target) { return target.size() <= cut.length; })) {
        return;
    }
    letters_.reserve(targets.size());
    targets_.reserve(targets.size());
    begins_.reserve(targets.size());
    for (std::uint32_t target = 0; target < targets.size(); ++target) {
        const std::string_view whole = targets[target];
        for (std::size_t begin = 0, end = 0; end < whole.size(); begin += cut.length - cut.overlap) {
            end = begin + cut.length;
            letters_.push_back(whole.substr(begin, cut.length));
            targets_.push_back(target);
            begins_.push_back(static_cast<std::uint32_t>(begin));
        }
    }
}

std::uint32_t target_pieces::add(std::uint32_t target, letter_range window) {
    if (targets_.empty()) {
        letters_.assign(whole_.begin(), whole_.end());
        begins_.resize(whole_.size());
        targets_.resize(whole_.size());
        std::iota(targets_.begin(), targets_.end(), 0U);
    }
    first_added_ = std::min(first_added_, letters_.size());
    letters_.push_back(window.of(whole_[target]));
    targets_.push_back(target);
    begins_.push_back(window.begin);
    return static_cast<std::uint32_t>(targets_.size() - 1);
}

}  // namespace swsearch
