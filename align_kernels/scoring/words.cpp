// Words are found by their *keys*: shorter runs of bases, which an index of the queries holds.
//
// Keys are taken only at every a-th letter of a query and every b-th of a target. If a and b have no common factor, the
// two coincide once in any a × b letters of a diagonal. So where a × b is at most the word's length minus the key's,
// plus 1, every word holds a key that both sides have taken.
#include "align_kernels/scoring/words.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "align_kernels/scoring/matrices.hpp"

namespace swsearch {
namespace {

using key_spacing = word_index::key_spacing;

constexpr std::size_t longest_key = 16;

key_spacing cheapest_spacing(double query_letters, double target_letters, std::size_t word) {
    // In nanoseconds: to enter a key, to look one up, and to find that an equal key is in no word.
    constexpr double entering = 25;
    constexpr double looking_up = 15;
    constexpr double chance_match = 150;
    constexpr std::size_t widest_spacing = 64;
    key_spacing best{};
    double least = INFINITY;
    for (std::size_t length = std::min<std::size_t>(word, 10); length <= std::min(word, longest_key); ++length) {
        const std::size_t most = std::min(word - length + 1, widest_spacing);
        for (std::size_t in_queries = 1; in_queries <= most; ++in_queries) {
            std::size_t in_targets = most / in_queries;
            while (std::gcd(in_queries, in_targets) > 1) {
                --in_targets;
            }
            const double entered = query_letters / static_cast<double>(in_queries);
            const double looked_up = target_letters / static_cast<double>(in_targets);
            const double cost = entering * entered + looking_up * looked_up +
                                chance_match * std::ldexp(entered * looked_up, -2 * static_cast<int>(length));
            if (cost < least) {
                least = cost;
                best = {length, in_queries, in_targets};
            }
        }
    }
    return best;
}

/// A key, with two bits for each base, and where it starts.
struct placed_key {
    std::uint32_t bases;
    std::uint32_t start;
};

/// Makes keys of a sequence's letters.
class key_reader {
public:
    /// If `allows_code`, one letter of a key may be an ambiguity code, which gives a key for each of its bases.
    key_reader(const base_table& bases, std::size_t length, bool allows_code)
        : bases_(bases), length_(length), allows_code_(allows_code), kept_bits_(bases['a'] == 0 ? 0xff : 0xdf) {
        for (std::size_t at = 0; at < length; ++at) {
            is_in_key_[at] = 0xff;
        }
    }

    /// Hands `take` the keys that start at every `spacing`-th letter, some at a time so that their lookups can overlap.
    /// Ends once `take` returns false, and then returns false.
    bool read(std::string_view letters, std::size_t spacing, auto take) {
        for (std::size_t start = 0; start + length_ <= letters.size(); start += spacing) {
            letter_vector next{};
            if (start + longest_key <= letters.size()) {
                std::memcpy(&next, &letters[start], longest_key);
            } else {
                std::memcpy(&next, &letters[start], length_);
            }
            const letter_vector upper = next & kept_bits_;
            const auto is_base = (upper == 'A') | (upper == 'C') | (upper == 'G') | (upper == 'T') | (upper == 'U');
            if (const auto others = std::bit_cast<halves>(~std::bit_cast<letter_vector>(is_base) & is_in_key_);
                (others[0] | others[1]) == 0) {
                add(next, start);
            } else if (allows_code_) {
                add_for_code(next, start);
            }
            if (count_ >= at_a_time && !take(std::span(keys_).first(std::exchange(count_, 0)))) {
                return false;
            }
        }
        return take(std::span(keys_).first(std::exchange(count_, 0)));
    }

private:
    using letter_vector [[gnu::vector_size(longest_key)]] = std::uint8_t;
    using halves = std::array<std::uint64_t, 2>;
    static constexpr std::size_t at_a_time = 32;

    /// Bits 1 and 2 of the letters tell A, C, G and T apart in either case, and are the same for T and U.
    void add(letter_vector letters, std::size_t start) {
        const auto [first, second] = std::bit_cast<halves>(letters & is_in_key_ & 6);
        const std::uint64_t nibbles = first >> 1U | second << 1U;
        keys_[count_++] = {static_cast<std::uint32_t>(nibbles | nibbles >> 28U), static_cast<std::uint32_t>(start)};
    }

    void add_for_code(letter_vector letters, std::size_t start) {
        std::size_t place = 0;
        std::size_t codes = 0;
        for (std::size_t at = 0; at < length_; ++at) {
            if (const unsigned own = bases_[static_cast<char>(letters[at])]; own == 0 || (own & (own - 1)) != 0) {
                place = at;
                ++codes;
            }
        }
        if (codes > 1) {
            return;
        }
        const unsigned choices = bases_[static_cast<char>(letters[place])];
        for (const char base : {'A', 'C', 'G', 'T'}) {
            letters[place] = base;
            if ((bases_[base] & choices) != 0) {
                add(letters, start);
            }
        }
    }

    const base_table& bases_;
    std::size_t length_;
    bool allows_code_;
    std::uint8_t kept_bits_;  ///< of a letter; that of its case too, if lower case is masked
    letter_vector is_in_key_{};
    std::array<placed_key, at_a_time + 3> keys_{};
    std::size_t count_ = 0;
};

std::uint32_t mark_of(std::uint32_t key) {
    return 1U << (key * 0x85ebca6bU >> 27U);
}

std::size_t letters_in(std::span<const profile> all) {
    return std::transform_reduce(all.begin(), all.end(), std::size_t{0}, std::plus{}, std::mem_fn(&profile::size));
}

}  // namespace

base_table::base_table(const substitution_matrix& matrix) {
    for (int letter = 0; letter < (matrix.masks_lower_case() ? 'a' : 256); ++letter) {
        bases_[letter] = bases_of(static_cast<char>(letter));
    }
}

word_index::word_index(std::span<const profile> queries, std::size_t word, std::size_t target_letters)
    : queries_(queries),
      word_(word),
      bases_(queries.front().scheme().matrix),
      spacing_(cheapest_spacing(static_cast<double>(letters_in(queries)), static_cast<double>(target_letters), word)) {
    const std::size_t most_keys = queries.size() + letters_in(queries) / spacing_.in_queries;
    buckets_.resize(1 + most_keys / 2);
    entries_.reserve(1 + most_keys);
    entries_.emplace_back();
    key_reader reader(bases_, spacing_.length, false);
    for (std::uint32_t query = 0; query < queries.size(); ++query) {
        reader.read(queries[query].letters(), spacing_.in_queries, [&](std::span<const placed_key> keys) {
            std::ranges::for_each(keys, [this](placed_key key) { __builtin_prefetch(&buckets_[place_of(key.bases)]); });
            for (const placed_key key : keys) {
                bucket& own = buckets_[place_of(key.bases)];
                own.marks |= mark_of(key.bases);
                entries_.push_back({key.bases, query, key.start, std::exchange(own.latest, entries_.size())});
            }
            return true;
        });
    }
}

std::size_t word_index::place_of(std::uint32_t key) const {
    const std::uint32_t hash = key * 0x9e3779b1U;
    return hash * buckets_.size() >> 32U;
}

/// Takes the words on the diagonal of a shared key that start after the key before it.
void word_index::take_words_at(word_match key, std::string_view target,
                               const std::function<bool(const word_match&)>& take, bool& goes_on) const {
    const std::string_view query = queries_[key.query].letters();
    const auto before =
        std::min<std::size_t>({spacing_.in_queries * spacing_.in_targets - 1, key.in_query, key.in_target});
    const std::size_t first_in_query = key.in_query - before;
    const std::size_t first_in_target = key.in_target - before;
    const std::size_t length = before + std::min({word_, query.size() - key.in_query, target.size() - key.in_target});
    const auto take_ending = [&](std::size_t end, std::size_t letters) {
        goes_on = goes_on && take({key.query, key.target, static_cast<std::uint32_t>(first_in_query + end - letters),
                                   static_cast<std::uint32_t>(first_in_target + end - letters),
                                   static_cast<std::uint32_t>(letters)});
    };
    word_run run;
    std::size_t words = 0;  // that end with the latest pairs
    std::size_t seen = 0;
    for (; seen < length && run.length() + (length - seen) >= word_; ++seen) {
        run.add(bases_[query[first_in_query + seen]], bases_[target[first_in_target + seen]]);
        if (run.length() >= word_) {
            ++words;
        } else if (words > 0) {
            take_ending(seen, word_ - 1 + std::exchange(words, 0));
        }
    }
    if (words > 0) {
        take_ending(seen, word_ - 1 + words);
    }
}

void word_index::find(std::span<const std::string_view> targets, const std::function<bool(const word_match&)>& take,
                      const std::stop_token& stop) const {
    key_reader reader(bases_, spacing_.length, true);
    std::vector<std::pair<placed_key, std::uint32_t>> chains;  // each key, and its next entry
    bool goes_on = true;
    for (std::uint32_t target = 0; target < targets.size() && goes_on; ++target) {
        const auto look_up = [&](std::span<const placed_key> keys) {
            std::ranges::for_each(keys, [this](placed_key key) { __builtin_prefetch(&buckets_[place_of(key.bases)]); });
            chains.clear();
            for (const placed_key key : keys) {
                if (const bucket own = buckets_[place_of(key.bases)]; (own.marks & mark_of(key.bases)) != 0) {
                    chains.emplace_back(key, own.latest);
                    __builtin_prefetch(&entries_[own.latest]);
                }
            }
            // The keys' chains of entries are followed in step, so that their loads overlap too.
            while (!chains.empty() && goes_on) {
                for (auto& [key, at] : chains) {
                    const entry& one = entries_[at];
                    __builtin_prefetch(&entries_[at = one.earlier]);
                    if (one.key == key.bases) {
                        take_words_at({one.query, target, one.start, key.start, 0}, targets[target], take, goes_on);
                    }
                }
                std::erase_if(chains, [](const auto& chain) { return chain.second == 0; });
            }
            return goes_on && !stop.stop_requested();
        };
        goes_on = reader.read(targets[target], spacing_.in_targets, look_up);
    }
}

}  // namespace swsearch
