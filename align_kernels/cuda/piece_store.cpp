#include "align_kernels/cuda/piece_store.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {
namespace {

/// cudaMalloc hands out whole pages of this size, except to small requests.
constexpr std::size_t page_bytes = std::size_t{2} << 20U;
/// Other engines and programs may have taken memory since the limit was set, and scanners need some too.
constexpr std::size_t spare_bytes = std::size_t{1} << 30U;

bool has_free_memory(std::size_t bytes) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "being inspected");
    return free >= bytes + spare_bytes;
}

}  // namespace

kept_tracks piece_store::entry::tracks() const {
    return is_filled ? kept_tracks{&layout, reinterpret_cast<const std::uint32_t*>(words.data())} : kept_tracks{};
}

bool piece_store::entry::holds(std::span<const std::string_view> others, const code_table& other_codes) const {
    return codes == other_codes && std::ranges::equal(pieces, others, [](std::string_view a, std::string_view b) {
               return a.data() == b.data() && a.size() == b.size();
           });
}

piece_store::shelf& piece_store::shelf_of(const std::shared_ptr<const void>& owner) {
    const auto found = std::ranges::find_if(shelves_, [&](const shelf& one) { return one.owner.lock() == owner; });
    return found != shelves_.end() ? *found : shelves_.emplace_back(shelf{.owner = owner});
}

std::size_t piece_store::taken() const {
    return std::accumulate(shelves_.begin(), shelves_.end(), std::size_t{0},
                           [](std::size_t sum, const shelf& one) { return sum + one.bytes; });
}

kept_tracks piece_store::fetch(const pass_input& input, workspace& space) {
    const code_table codes = codes_of(input.scheme().matrix);
    std::unique_lock lock(mutex_);
    if (shelves_.remove_if([](const shelf& one) { return one.owner.expired(); }) > 0) {
        is_full_ = false;
    }
    if (input.lasting == nullptr) {
        return {};
    }
    shelf& own = shelf_of(*input.lasting);
    std::vector<std::unique_ptr<entry>>& rivals = own.entries[input.pieces.front().data()];
    std::vector<const entry*> seen(rivals.size());
    std::ranges::transform(rivals, seen.begin(), &std::unique_ptr<entry>::get);
    const bool was_full = is_full_;
    // Comparing takes as long as a card needs for a short query, so scanners must not queue for it.
    lock.unlock();
    for (const entry* kept : seen) {
        if (kept->holds(input.pieces, codes)) {
            return kept->tracks();
        }
    }
    if (was_full) {
        return {};
    }

    const track_shape shape{.strings = 2,
                            .copies = most_copies,
                            .warps = block_warps(0),
                            .bands = 1,
                            .multiprocessors = space.card().multiprocessors,
                            .shortest = tuning::shortest_track};
    auto made = std::make_unique<entry>(std::vector(input.pieces.begin(), input.pieces.end()), codes,
                                        track_layout(input.pieces, pair_grid::whole(input).pieces, shape));
    entry& fresh = *made;
    const std::size_t bytes = fresh.layout.bytes();
    const std::size_t allocated = bytes < page_bytes / 2 ? bytes : divide_up(bytes, page_bytes) * page_bytes;

    lock.lock();
    // Another scanner may have been quicker.
    if (rivals.size() > seen.size()) {
        return {};
    }
    if (taken() + allocated > limit_ || !has_free_memory(allocated)) {
        is_full_ = true;
        return {};
    }
    own.bytes += allocated;
    rivals.push_back(std::move(made));
    lock.unlock();

    std::vector<char> words(bytes);
    fresh.layout.write_letters(input.pieces, words.data());
    for (char& byte : words) {
        byte = static_cast<char>(codes[static_cast<std::uint8_t>(byte)]);
    }
    fresh.words.reserve(bytes, bytes, bytes, "keeping the database (--gpu-memory sets a limit)");
    space.copy(fresh.words.data(), words.data(), bytes, cudaMemcpyHostToDevice);
    fresh.is_filled = true;
    return fresh.tracks();
}

}  // namespace swsearch::cuda
