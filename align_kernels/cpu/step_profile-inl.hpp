// Turns a step's target letters into vectors of scores. simd.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

/// As many as the registers hold.
inline constexpr std::size_t step_columns = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;

/// Consecutive rows of a query, by their codes, and the scores of each code as [column][lane].
template <class cell>
struct row_run {
    std::span<const std::uint8_t> codes;
    const cell* scores;
    std::size_t end;  ///< the number of the query's rows up to the last of these

    [[nodiscard]] const cell* scores_of(std::uint8_t code) const {
        return scores + code * step_columns * hn::MaxLanes(hn::ScalableTag<cell>{});
    }
};

/// Queries without rows of their own share the scores of each letter. The others look theirs up, a run at a time.
template <class cell>
class step_profile {
public:
    using tag = hn::ScalableTag<cell>;
    static constexpr std::size_t lanes = hn::MaxLanes(tag{});

    explicit step_profile(const interleaved_work& work)
        : queries_(work.queries),
          own_tables_(work.queries.size()),
          masked_from_(work.scheme.matrix.masks_lower_case() ? 'a' : 0xff),
          keys_(2 * step_columns * lanes * sizeof(cell)),
          scores_(2 * run_rows * step_columns * lanes) {
        const substitution_matrix& matrix = work.scheme.matrix;
        for (int code = 0; code < matrix.letters(); ++code) {
            letter_tables_.push_back(table_of(matrix.row(code), matrix));
        }
        for (std::size_t place = 0; place < queries_.size(); ++place) {
            const profile& query = *queries_[place].source;
            for (std::size_t row = 0; query.has_own_rows() && row < query.size(); ++row) {
                own_tables_[place].push_back(table_of(query.row(row), matrix));
            }
        }
        std::iota(run_codes_.begin(), run_codes_.end(), 0);
    }

    /// Takes letters[lane][column].
    HWY_INLINE void load(const std::uint8_t* letters) {
        columns by_column;
        transpose(letters, by_column);
        for (std::uint8_t* keys = keys_.data(); const auto& column : by_column) {
            const auto key = key_in_every_byte(column);
            // An index with its top bit set looks up 0, so the two halves of a table can be joined by an OR.
            hn::Store(hn::And(hn::Add(key, hn::Set(bytes{}, 0x70)), hn::Set(bytes{}, 0x8f)), bytes{}, keys);
            hn::Store(hn::Sub(key, hn::Set(bytes{}, 16)), bytes{}, keys + sizeof key);
            keys += 2 * sizeof key;
        }
        look_up_all(letter_tables_, scores_.data());
    }

    /// Only the first run may have an odd number of rows. A run lasts until the next is asked for.
    [[nodiscard]] HWY_INLINE row_run<cell> first_run(std::size_t place) {
        const std::span<const std::uint8_t> codes = queries_[place].codes;
        return own_tables_[place].empty() ? row_run<cell>{codes, scores_.data(), codes.size()}
                                          : own_run(place, 0, (codes.size() - 1) % run_rows + 1);
    }
    /// It has no rows at the query's end.
    [[nodiscard]] HWY_INLINE row_run<cell> next_run(std::size_t place, const row_run<cell>& before) {
        return before.end == queries_[place].codes.size() ? row_run<cell>{} : own_run(place, before.end, run_rows);
    }

private:
    static constexpr std::size_t run_rows = substitution_matrix::max_letters;
    static_assert(run_rows % 2 == 0);

    /// One row's scores, as [byte of the score][key].
    struct alignas(16) table : std::array<std::array<std::uint8_t, 32>, sizeof(cell)> {};
    using bytes = hn::Repartition<std::uint8_t, tag>;
    using byte_per_lane = hn::Rebind<std::uint8_t, tag>;
    using columns = vectors<hn::Vec<byte_per_lane>, step_columns>;

    /// A letter's key is its low five bits, unless it is masked. Padding has key 0 and scores 0, which cannot raise a
    /// maximum.
    static constexpr std::uint8_t stop_key = 27;
    static constexpr std::uint8_t masked_key = 28;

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

    static HWY_INLINE hn::Vec<bytes> look_up(const std::uint8_t* table, hn::Vec<bytes> low, hn::Vec<bytes> high) {
        return hn::Or(hn::TableLookupBytesOr0(hn::LoadDup128(bytes{}, table), low),
                      hn::TableLookupBytesOr0(hn::LoadDup128(bytes{}, table + 16), high));
    }

    static table table_of(const score_row& row, const substitution_matrix& matrix) {
        table made{};
        for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ*a")) {
            const cell score = narrow<cell>(row[matrix.code(letter)]);
            const int key = letter == '*' ? stop_key : letter == 'a' ? masked_key : letter % 32;
            for (std::size_t byte = 0; byte < sizeof(cell); ++byte) {
                made[byte][key] = static_cast<std::uint8_t>(score >> (8 * byte));
            }
        }
        return made;
    }

    /// Writes [table][column][lane].
    HWY_INLINE void look_up_all(std::span<const table> tables, cell* HWY_RESTRICT scores) const {
        const std::uint8_t* keys = keys_.data();
        for (std::size_t column = 0; column < step_columns; ++column, keys += 2 * lanes * sizeof(cell)) {
            const auto low = hn::Load(bytes{}, keys);
            const auto high = hn::Load(bytes{}, keys + lanes * sizeof(cell));
            for (std::size_t row = 0; row < tables.size(); ++row) {
                auto score = look_up(tables[row].front().data(), low, high);
                if constexpr (sizeof(cell) == 2) {
                    score = hn::OddEven(look_up(tables[row].back().data(), low, high), score);
                }
                hn::Store(hn::BitCast(tag{}, score), tag{}, scores + (row * step_columns + column) * lanes);
            }
        }
    }

    HWY_NOINLINE row_run<cell> own_run(std::size_t place, std::size_t first, std::size_t count) {
        cell* const scores = scores_.data() + scores_.size() / 2;
        look_up_all(std::span(own_tables_[place]).subspan(first, count), scores);
        return {.codes = std::span(run_codes_).first(count), .scores = scores, .end = first + count};
    }

    std::span<const encoded_query> queries_;
    std::vector<table> letter_tables_;
    std::vector<std::vector<table>> own_tables_;  ///< for each query
    std::array<std::uint8_t, run_rows> run_codes_{};
    std::uint8_t masked_from_;
    aligned_vector<std::uint8_t> keys_;  ///< [column][half of a table][byte]
    aligned_vector<cell> scores_;        ///< of the letters, and then of the latest run
};

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
