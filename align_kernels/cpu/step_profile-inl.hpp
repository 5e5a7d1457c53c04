// Turns a step's target letters into vectors of scores. simd.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

/// As many as the registers hold.
inline constexpr std::size_t step_columns = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;

/// Queries without rows of their own share the scores of each letter, which are looked up once for a step. The others
/// look theirs up cell by cell, since storing a vector that is read only once costs more than making it.
template <class cell>
class step_profile {
public:
    using tag = hn::ScalableTag<cell>;
    static constexpr std::size_t lanes = hn::MaxLanes(tag{});

    step_profile(std::span<const encoded_query> queries, const substitution_matrix& matrix)
        : queries_(queries),
          own_tables_(queries.size()),
          masked_from_(matrix.masks_lower_case() ? 'a' : 0xff),
          indices_(step_columns * index_kinds * vector_bytes),
          scores_(substitution_matrix::max_letters * step_columns * lanes) {
        for (std::size_t place = 0; place < queries_.size(); ++place) {
            const profile& query = *queries_[place].source;
            if (query.has_own_rows()) {
                own_tables_[place] = tables_of({&query.row(0), query.size()}, matrix);
            } else if (letter_tables_.empty()) {
                letter_tables_ = tables_of({&matrix.row(0), static_cast<std::size_t>(matrix.letters())}, matrix);
            }
        }
    }

    /// Takes letters[lane][column].
    HWY_INLINE void load(const std::uint8_t* letters) {
        columns by_column;
        transpose(letters, by_column);
        for (std::size_t column = 0; column < step_columns; ++column) {
            const auto key = key_in_every_byte(by_column[column]);
            std::uint8_t* const indices = indices_.data() + column * index_kinds * vector_bytes;
            // An index with its top bit set looks up 0, so the two halves of a table can be joined by an OR.
            const auto low = hn::And(hn::Add(key, hn::Set(bytes{}, 0x70)), hn::Set(bytes{}, 0x8f));
            const auto high = hn::Sub(key, hn::Set(bytes{}, 16));
            const auto whole = hn::OddEven(hn::Add(key, hn::Set(bytes{}, keys * (sizeof(cell) - 1))), key);
            hn::Store(low, bytes{}, indices);
            hn::Store(high, bytes{}, indices + vector_bytes);
            hn::Store(whole, bytes{}, indices + 2 * vector_bytes);
            for (cell* scores = scores_.data() + column * lanes; const table& letter : letter_tables_) {
                hn::Store(shuffle(letter, low, high), tag{}, std::exchange(scores, scores + step_columns * lanes));
            }
        }
    }

    /// Calls `sweep` with the query's rows, of which rows[i](c) gives the scores in column c.
    template <class function>
    HWY_INLINE void with_rows(std::size_t place, function sweep) const {
        if (own_tables_[place].empty()) {
            sweep(letter_rows{queries_[place].codes, scores_.data()});
#if HWY_TARGET == HWY_AVX3
        } else if (__builtin_cpu_supports("avx512vbmi")) {
            sweep(permuted_rows{own_tables_[place], indices_.data()});
#endif
        } else {
            sweep(shuffled_rows{own_tables_[place], indices_.data()});
        }
    }

    /// The same rows for any letters, if some query has no rows of its own.
    [[nodiscard]] HWY_INLINE auto rows_of(std::span<const std::uint8_t> codes) const {
        return letter_rows{codes, scores_.data()};
    }

private:
    using bytes = hn::Repartition<std::uint8_t, tag>;
    using byte_per_lane = hn::Rebind<std::uint8_t, tag>;
    using columns = vectors<hn::Vec<byte_per_lane>, step_columns>;
    static constexpr std::size_t vector_bytes = lanes * sizeof(cell);

    /// A letter's key is its low five bits, unless it is masked. Padding has key 0 and scores 0, which cannot raise a
    /// maximum.
    static constexpr std::size_t keys = 32;
    static constexpr std::uint8_t stop_key = 27;
    static constexpr std::uint8_t masked_key = 28;
    /// A column's keys index the low half of a table, its high half, and all of it.
    static constexpr std::size_t index_kinds = 3;

    /// One row's scores, as [byte of the score][key].
    struct alignas(keys * sizeof(cell)) table : std::array<std::uint8_t, keys * sizeof(cell)> {};

    struct letter_rows {
        static constexpr bool are_looked_up = false;
        std::span<const std::uint8_t> all;
        const cell* scores;

        HWY_INLINE auto operator[](std::size_t row) const {
            return [first = scores + all[row] * step_columns * lanes](std::size_t column)
                       HWY_ATTR { return hn::Load(tag{}, first + column * lanes); };
        }
    };

    struct shuffled_rows {
        static constexpr bool are_looked_up = true;
        std::span<const table> all;
        const std::uint8_t* indices;

        HWY_INLINE auto operator[](std::size_t row) const {
            return [&scores = all[row], first = indices](std::size_t column) HWY_ATTR {
                const std::uint8_t* low = first + column * index_kinds * vector_bytes;
                return shuffle(scores, hn::Load(bytes{}, low), hn::Load(bytes{}, low + vector_bytes));
            };
        }
    };

#if HWY_TARGET == HWY_AVX3
    /// VBMI's one instruction is written out, since a Highway target for it would compile every kernel once more.
    struct permuted_rows {
        static constexpr bool are_looked_up = true;
        std::span<const table> all;
        const std::uint8_t* indices;

        HWY_INLINE auto operator[](std::size_t row) const {
            return [&scores = all[row], first = indices](std::size_t column) HWY_ATTR {
                const auto index = hn::Load(bytes{}, first + (column * index_kinds + 2) * vector_bytes);
                const auto loaded = hn::Load(hn::FixedTag<std::uint8_t, sizeof(table)>{}, scores.data());
                __m512i entries;
                if constexpr (sizeof(table) == sizeof(__m256i)) {
                    entries = _mm512_castsi256_si512(loaded.raw);
                } else {
                    entries = loaded.raw;
                }
                hn::Vec<tag> found;
                asm("vpermb %2, %1, %0" : "=v"(found.raw) : "v"(index.raw), "v"(entries));
                return found;
            };
        }
    };
#endif

    /// Each round moves the lowest bit of a byte's position to the top.
    static HWY_INLINE void transpose(const std::uint8_t* letters, columns& now) {
        const byte_per_lane d;
        for (std::size_t i = 0; i < step_columns; ++i) {
            now[i] = hn::LoadU(d, letters + i * lanes);
        }
        for (std::size_t round = 1; round < step_columns; round *= 2) {
            columns before;
            for (std::size_t i = 0; i < step_columns; ++i) {
                before[i] = now[i];
            }
            for (std::size_t i = 0; i < step_columns / 2; ++i) {
                now[i] = hn::ConcatEven(d, before[2 * i + 1], before[2 * i]);
                now[i + step_columns / 2] = hn::ConcatOdd(d, before[2 * i + 1], before[2 * i]);
            }
        }
    }

    [[nodiscard]] HWY_INLINE hn::Vec<bytes> key_in_every_byte(hn::Vec<byte_per_lane> letters) const {
        const byte_per_lane d;
        const auto plain =
            hn::IfThenElse(hn::Eq(letters, hn::Set(d, '*')), hn::Set(d, stop_key), hn::And(letters, hn::Set(d, 31)));
        const auto key = hn::IfThenElse(hn::Lt(letters, hn::Set(d, masked_from_)), plain, hn::Set(d, masked_key));
        if constexpr (sizeof(cell) == 1) {
            return key;
        } else {
            const auto wide = hn::PromoteTo(tag{}, key);
            return hn::BitCast(bytes{}, hn::Or(wide, hn::ShiftLeft<8>(wide)));
        }
    }

    static HWY_INLINE hn::Vec<tag> shuffle(const table& scores, hn::Vec<bytes> low, hn::Vec<bytes> high) {
        const auto byte_at = [&](const std::uint8_t* entries) HWY_ATTR {
            return hn::Or(hn::TableLookupBytesOr0(hn::LoadDup128(bytes{}, entries), low),
                          hn::TableLookupBytesOr0(hn::LoadDup128(bytes{}, entries + 16), high));
        };
        if constexpr (sizeof(cell) == 1) {
            return hn::BitCast(tag{}, byte_at(scores.data()));
        } else {
            return hn::BitCast(tag{}, hn::OddEven(byte_at(scores.data() + keys), byte_at(scores.data())));
        }
    }

    static aligned_vector<table> tables_of(std::span<const score_row> rows, const substitution_matrix& matrix) {
        aligned_vector<table> made(rows.size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            // The last is the letter of framing.hpp.
            for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ*a^")) {
                const cell score = narrow<cell>(rows[row][matrix.code(letter)]);
                const int key = letter == '*' ? stop_key : letter == 'a' ? masked_key : letter % 32;
                for (std::size_t byte = 0; byte < sizeof(cell); ++byte) {
                    made[row][byte * keys + key] = static_cast<std::uint8_t>(score >> (8 * byte));
                }
            }
        }
        return made;
    }

    std::span<const encoded_query> queries_;
    aligned_vector<table> letter_tables_;            ///< empty if no query needs them
    std::vector<aligned_vector<table>> own_tables_;  ///< for each query
    std::uint8_t masked_from_;
    aligned_vector<std::uint8_t> indices_;  ///< [column][kind][byte]
    aligned_vector<cell> scores_;           ///< [code][column][lane]
};

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
