#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "align_kernels/cuda/pass_plan.hpp"
#include "align_kernels/cuda/workspace.hpp"

namespace swsearch::cuda {

/// Keeps the pieces of lasting requests on one card, ready to be swept, for all its scanners. Every search goes through
/// a database in the same order, so evicting would only lose what is needed next: what came first stays.
class piece_store {
public:
    explicit piece_store(std::size_t bytes) : limit_(bytes) {}

    /// Finds all pieces of the input, or keeps them now if they last and there is room. Otherwise the result is empty.
    /// It is valid while the request's `lasting` lives.
    [[nodiscard]] kept_tracks fetch(const pass_input& input, workspace& space);

private:
    struct entry {
        std::vector<std::string_view> pieces;
        code_table codes;
        track_layout layout;
        device_buffer words{};
        std::atomic<bool> is_filled = false;

        [[nodiscard]] bool holds(std::span<const std::string_view> others, const code_table& other_codes) const;
        [[nodiscard]] kept_tracks tracks() const;
    };

    /// What is kept of one database, by the address of the first piece.
    struct shelf {
        std::weak_ptr<const void> owner;
        std::map<const char*, std::vector<std::unique_ptr<entry>>> entries{};
        std::size_t bytes = 0;
    };

    [[nodiscard]] shelf& shelf_of(const std::shared_ptr<const void>& owner);
    [[nodiscard]] std::size_t taken() const;

    std::size_t limit_;
    std::mutex mutex_;
    std::list<shelf> shelves_;
    bool is_full_ = false;
};

}  // namespace swsearch::cuda
