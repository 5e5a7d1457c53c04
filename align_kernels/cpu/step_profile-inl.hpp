// Turns a step's target letters into vectors of scores. simd.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

/// As many as the registers hold.
inline constexpr std::size_t step_columns = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;

template <class cell>
class step_profile {
public:
    using tag = hn::ScalableTag<cell>;
    static constexpr std::size_t lanes = hn::MaxLanes(tag{});

    explicit step_profile(const substitution_matrix& matrix)
        : masked_from_(matrix.masks_lower_case() ? 'a' : 0xff),
          codes_(matrix.letters()),
          scores_(codes_ * step_columns * lanes) {
        for (std::size_t query = 0; query < codes_; ++query) {
            for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ*a")) {
                const cell score = narrow<cell>(matrix.by_code(static_cast<int>(query), matrix.code(letter)));
                for (std::size_t byte = 0; byte < sizeof(cell); ++byte) {
                    tables_[query][byte][letter == '*'   ? stop_key
                                         : letter == 'a' ? masked_key
                                                         : letter % 32] =
                        static_cast<std::uint8_t>(score >> (8 * byte));
                }
            }
        }
    }

    /// Takes letters[lane][column].
    HWY_INLINE void load(const std::uint8_t* letters) {
        cell* HWY_RESTRICT column_scores = scores_.data();
        const std::size_t codes = codes_;
        columns by_column;
        transpose(letters, by_column);
        for (const auto& column : by_column) {
            const auto key = key_in_every_byte(column);
            // An index with its top bit set looks up 0, so the two halves of the table can be joined by an OR.
            const auto low = hn::And(hn::Add(key, hn::Set(bytes{}, 0x70)), hn::Set(bytes{}, 0x8f));
            const auto high = hn::Sub(key, hn::Set(bytes{}, 16));
            for (std::size_t query = 0; query < codes; ++query) {
                auto score = look_up(tables_[query].front().data(), low, high);
                if constexpr (sizeof(cell) == 2) {
                    score = hn::OddEven(look_up(tables_[query].back().data(), low, high), score);
                }
                hn::Store(hn::BitCast(tag{}, score), tag{}, column_scores + query * step_columns * lanes);
            }
            column_scores += lanes;
        }
    }

    /// [query code][column][lane]
    [[nodiscard]] const cell* scores() const { return scores_.data(); }

private:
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

    /// [query code][byte of the score][key]
    alignas(16)
        std::array<std::array<std::array<std::uint8_t, 32>, sizeof(cell)>, substitution_matrix::max_letters> tables_{};
    std::uint8_t masked_from_;
    std::size_t codes_;
    aligned_vector<cell> scores_;
};

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
