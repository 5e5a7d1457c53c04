#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <vector>

#include "scheduler/region.hpp"

namespace swsearch::scheduling {

/// A number for each byte of an array.
class version_map {
public:
    struct piece {
        range bytes;
        std::uint64_t version;
    };

    explicit version_map(std::uint64_t initial = 0) : from_{{0, initial}} {}

    void assign(range bytes, std::uint64_t version) {
        if (bytes.size() > 0) {
            const std::uint64_t after = std::prev(from_.upper_bound(bytes.end))->second;
            from_.erase(from_.lower_bound(bytes.begin), from_.upper_bound(bytes.end));
            from_.insert({{bytes.begin, version}, {bytes.end, after}});
        }
    }

    void copy(range bytes, const version_map& source) {
        for (const piece& next : source.pieces(bytes)) {
            assign(next.bytes, next.version);
        }
    }

    [[nodiscard]] std::vector<piece> pieces(range bytes) const {
        std::vector<piece> found;
        for (auto step = from_.upper_bound(bytes.begin); bytes.begin < bytes.end; ++step) {
            const std::size_t end = step == from_.end() ? bytes.end : std::min(bytes.end, step->first);
            found.push_back({.bytes = {bytes.begin, end}, .version = std::prev(step)->second});
            bytes.begin = end;
            if (step == from_.end()) {
                break;
            }
        }
        return found;
    }

    /// Removes from `parts` the bytes on which the two maps agree, and returns those.
    std::vector<range> extract_equal(const version_map& other, std::vector<range>& parts) const {
        std::vector<range> equal;
        for (const range part : std::exchange(parts, {})) {
            for (const piece& ours : pieces(part)) {
                for (const piece& theirs : other.pieces(ours.bytes)) {
                    std::vector<range>& list = ours.version == theirs.version ? equal : parts;
                    if (list.empty() || list.back().end != theirs.bytes.begin) {
                        list.push_back(theirs.bytes);
                    }
                    list.back().end = theirs.bytes.end;
                }
            }
        }
        return equal;
    }

private:
    std::map<std::size_t, std::uint64_t> from_;  ///< each version holds up to the next key
};

}  // namespace swsearch::scheduling
