// How much of each sequence an alignment must cover.
#pragma once

#include <cstdint>

namespace swsearch {

enum class aligned_part : std::uint8_t {
    local,   ///< the best parts of both
    query,   ///< all of the query, with a part of the target
    target,  ///< all of the target, with a part of the query
    global,  ///< all of both; end gaps cost as others do
};

struct fit_rule {
    static constexpr int any_edits = -1;
    static constexpr int most_edits = 500;

    aligned_part part = aligned_part::local;
    /// If set, the part is `query`, which must be DNA and longer than this. Alignments are then chosen by their
    /// mismatched, inserted and deleted bases, and not by their scores.
    int max_edits = any_edits;

    [[nodiscard]] bool is_local() const { return part == aligned_part::local; }
    [[nodiscard]] bool has_whole_query() const { return part == aligned_part::query || part == aligned_part::global; }
    [[nodiscard]] bool has_whole_target() const { return part == aligned_part::target || part == aligned_part::global; }
    [[nodiscard]] bool counts_edits() const { return max_edits != any_edits; }
};

/// The frame of framing.hpp, around an alignment.
struct alignment_frame {
    std::uint32_t width = 0;
    aligned_part part = aligned_part::local;

    /// Takes the alignment's box with its frame, and gives the cells that it hides. Where all of the query is aligned,
    /// the next alignment may start with inserted letters, which lie in this one's last column. So that column stays
    /// open, and the row from which paths start is closed before it. For all of the target, rows and columns change
    /// places.
    template <class any_box>
    [[nodiscard]] constexpr any_box hidden_of(any_box framed) const {
        any_box own{framed.query_begin + width, framed.query_end - width, framed.target_begin + width,
                    framed.target_end - width};
        if (part == aligned_part::query && own.target_end > own.target_begin + 1) {
            --own.query_begin;
            --own.target_end;
        } else if (part == aligned_part::target && own.query_end > own.query_begin + 1) {
            --own.target_begin;
            --own.query_end;
        }
        return own;
    }
};

}  // namespace swsearch
