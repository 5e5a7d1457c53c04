// The GPU's plans, read back on the host as the kernels would read them.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "align_kernels/cuda/pair_plan.hpp"
#include "align_kernels/cuda/pass_plan.hpp"
#include "tests/support/generator.hpp"

namespace swsearch::test {
namespace {

using namespace cuda;

class GpuPlan : public testing::TestWithParam<unsigned> {
protected:
    GpuPlan() {
        for (std::size_t query = 0; query < letters.size(); query += 3) {
            own_rows.push_back(random.rows_for(queries[query]));
            queries[query] = profile(scheme, letters[query], own_rows.back());
        }
    }

    [[nodiscard]] sweep_variant variant_of(int targets_in_register, int rows) const {
        return {nullptr, 2 / targets_in_register, targets_in_register, rows, 0, 0, 0, 0, 1, scheme.gaps};
    }

    /// Whether a row of a staged table is that position's, or padding past the query's end.
    [[nodiscard]] bool holds(const std::int32_t* table, std::size_t pitch, std::uint32_t row, const profile& query,
                             std::size_t position, int bias) const {
        for (int code = 0; code <= scheme.matrix.letters(); ++code) {
            const bool is_real = position < query.size() && code < scheme.matrix.letters();
            if (table[code * pitch + row] - bias != (is_real ? query.row(position)[code] : -scheme.gaps.first())) {
                return false;
            }
        }
        return true;
    }

    void expect_every_query_in_the_tiles(const pass_plan& plan, const sweep_arguments& in) const {
        const sweep_variant& variant = plan.variant();
        const std::size_t copy_lanes = warp_lanes / in.copies;
        std::vector<std::size_t> rows_seen_by_copy(queries.size() * in.copies);
        for (int half = 0; half < variant.queries; ++half) {
            // Tiles come level by level, so a band's lanes come in their order.
            std::map<int, std::uint32_t> last_query_of_band;
            for (std::size_t index = 0; index < std::reduce(plan.levels().begin(), plan.levels().end()); ++index) {
                std::uint32_t& above = last_query_of_band.try_emplace(in.tiles[index].edge, UINT32_MAX).first->second;
                for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
                    const lane_owner owner = in.tiles[index].lanes[lane];
                    const std::uint32_t* rows =
                        in.rows + ((index * variant.queries + half) * warp_lanes + lane) * variant.rows;
                    const bool continues = (owner.continues >> (16 * half) & 0xffffU) != 0;
                    if (rows[0] == 0) {
                        ASSERT_FALSE(continues);
                        continue;
                    }
                    const std::uint32_t query = plan.grid().queries[owner.query[half]];
                    std::size_t& rows_seen = rows_seen_by_copy[query * in.copies + lane / copy_lanes];
                    ASSERT_EQ(continues, rows_seen > 0);
                    ASSERT_TRUE(!continues || (above == query && (lane > 0 || in.tiles[index].edge >= 0)));
                    above = query;
                    for (int row = 0; row < variant.rows; ++row) {
                        ASSERT_TRUE(holds(in.table, in.table_pitch, rows[row], queries[query], rows_seen++,
                                          scheme.gaps.first()));
                    }
                }
            }
        }
        for (std::size_t copy = 0; copy < rows_seen_by_copy.size(); ++copy) {
            EXPECT_EQ(rows_seen_by_copy[copy],
                      divide_up(queries[copy / in.copies].size(), variant.rows) * variant.rows);
        }
    }

    void expect_every_piece_in_the_tracks(const pass_plan& plan, const sweep_arguments& in) const {
        std::multiset<std::uint32_t> seen;
        for (const track& path : std::span(in.tracks, plan.track_groups() * plan.variant().warps() * in.copies)) {
            ASSERT_EQ(path.steps, in.tracks[(&path - in.tracks) / in.copies * in.copies].steps);
            for (int string = 0; string < plan.variant().targets && path.steps > 0; ++string) {
                const std::uint32_t* first = in.words + std::size_t{in.steps} * string + path.first_step;
                ASSERT_TRUE(std::all_of(first - warp_lanes, first, std::logical_not{}));
                ASSERT_TRUE(std::all_of(first + path.steps, first + path.steps + warp_lanes, std::logical_not{}));
                std::string_view rest(reinterpret_cast<const char*>(first), std::size_t{path.steps} * step_columns);
                for (std::size_t place = path.first_target[string], end = 0; (end = rest.find('\1')) < rest.size();
                     ++place) {
                    ASSERT_EQ(end % step_columns, step_columns - 1);
                    ASSERT_EQ(rest.substr(0, std::min(end, rest.find('\0'))), pieces[plan.grid().pieces[place]]);
                    seen.insert(plan.grid().pieces[place]);
                    rest.remove_prefix(end + 1);
                }
            }
        }
        EXPECT_THAT(seen, testing::ElementsAreArray(whole.pieces));
    }

    generator random{GetParam()};
    scoring_scheme scheme = random.scheme();
    std::vector<std::string> letters = random.proteins(random.length(40), 3000);
    std::vector<profile> queries = profiles_of(scheme, letters);
    std::vector<std::vector<score_row>> own_rows;
    std::vector<std::string> targets = random.proteins(random.length(600), 2000);
    std::vector<std::string_view> pieces{targets.begin(), targets.end()};
    std::vector<int> floors = std::vector(queries.size(), 30);
    pass_input input{queries, pieces, floors, {}};
    pair_grid whole = pair_grid::whole(input);
    pass work{input, {.bits = 16, .bounds = false, .exact_below = 2000}, {&whole, 1}, true};
};

TEST_P(GpuPlan, LaysEveryRowAndPieceOfAGridOutOnce) {
    for (const int targets_in_register : {1, 2}) {
        const sweep_variant variant = variant_of(targets_in_register, 4 * random.between(2, 12));
        const pass_plan plan(work, whole, {&variant, 1}, {random.between(1, 200), random.length(1U << 26U)});
        std::vector<std::byte> memory(plan.map().end);
        plan.stage(memory.data());
        expect_every_query_in_the_tiles(plan, plan.arguments(memory.data()));
        expect_every_piece_in_the_tracks(plan, plan.arguments(memory.data()));
    }
}

TEST_P(GpuPlan, SweepsKeptTracksWithOneOrTwoTargetsInARegister) {
    const track_layout layout(pieces, whole.pieces,
                              {.strings = 2, .copies = most_copies, .warps = 16, .bands = 1, .multiprocessors = 100});
    std::vector<std::uint32_t> words(layout.bytes() / step_columns, UINT32_MAX);
    layout.write_letters(pieces, reinterpret_cast<char*>(words.data()));
    for (const int targets_in_register : {1, 2}) {
        const sweep_variant variant = variant_of(targets_in_register, 4 * random.between(2, 12));
        const pass_plan plan(work, whole, {&variant, 1}, {100, SIZE_MAX}, {&layout, words.data()});
        EXPECT_EQ(plan.map().words, plan.map().scores);
        std::vector<std::byte> memory(plan.map().end);
        plan.stage(memory.data());
        expect_every_piece_in_the_tracks(plan, plan.arguments(memory.data()));
    }
}

TEST_P(GpuPlan, HasShortQueriesOnceForEachTrackOfAWarp) {
    const track_layout layout(pieces, whole.pieces,
                              {.strings = 2, .copies = most_copies, .warps = 16, .bands = 1, .multiprocessors = 100});
    std::vector<std::uint32_t> words(layout.bytes() / step_columns);
    layout.write_letters(pieces, reinterpret_cast<char*>(words.data()));
    for (const int halves : {1, 2}) {
        for (const std::size_t copies : {2, 4}) {
            // They fill all of a copy's lanes, four lanes each.
            letters.assign(halves * warp_lanes / copies / 4, "");
            std::ranges::generate(letters, [&] { return random.protein(random.between(25, 32)); });
            queries = profiles_of(scheme, letters);
            floors.resize(queries.size());
            work.input = {queries, pieces, floors, {}};
            const sweep_variant variant = variant_of(2 / halves, 8);
            const pass_plan plan(work, pair_grid::whole(work.input), {&variant, 1}, {100, SIZE_MAX},
                                 {&layout, words.data()});
            std::vector<std::byte> memory(plan.map().end);
            plan.stage(memory.data());
            const sweep_arguments in = plan.arguments(memory.data());
            ASSERT_EQ(in.copies, copies);
            expect_every_piece_in_the_tracks(plan, in);
            expect_every_query_in_the_tiles(plan, in);
        }
    }
}

TEST_P(GpuPlan, FoldsALoneQueryAndNoOther) {
    const std::array variants{sweep_variant{nullptr, 1, 2, 16, 4, 0, 0, 0, 1, scheme.gaps},
                              sweep_variant{nullptr, 1, 1, 64, 4, 0, 0, 0, 2, scheme.gaps}};
    for (const std::size_t count : {1, 2}) {
        letters.assign(count, random.protein(random.between(3900, 4096)));
        queries = profiles_of(scheme, letters);
        floors.resize(count);
        work.input = {queries, pieces, floors, {}};
        const pass_plan plan(work, pair_grid::whole(work.input), variants, {100, SIZE_MAX});
        std::vector<std::byte> memory(plan.map().end);
        plan.stage(memory.data());
        EXPECT_EQ(plan.variant().runs, count == 1 ? 2 : 1);
        expect_every_query_in_the_tiles(plan, plan.arguments(memory.data()));
        expect_every_piece_in_the_tracks(plan, plan.arguments(memory.data()));
    }
}

TEST_P(GpuPlan, UsesFewerBandsToFitTheMemory) {
    const sweep_variant variant = variant_of(1, 8);
    const std::size_t least = pass_plan(work, whole, {&variant, 1}, {100, 0}).map().end;
    EXPECT_EQ(pass_plan(work, whole, {&variant, 1}, {100, 0}).levels().front(), 1);
    EXPECT_LE(pass_plan(work, whole, {&variant, 1}, {100, least}).map().end, least);
}

TEST_P(GpuPlan, GivesEachListedPairItsOwnLanesAndNoJobAChainOfPairsToWaitFor) {
    input.range = {INT8_MIN - static_cast<int>(GetParam() % 2), INT8_MAX};
    std::vector<scored_pair> asked(random.length(200));
    std::ranges::generate(asked, [&] {
        return scored_pair{whole.queries[random.length(queries.size()) - 1],
                           whole.pieces[random.length(pieces.size()) - 1], 0};
    });
    const pair_plan plan(input, asked);
    std::vector<std::byte> memory(plan.map().end);
    plan.stage(memory.data());
    const pair_arguments in = plan.arguments(memory.data());
    EXPECT_TRUE(std::ranges::is_permutation(plan.pairs(), asked,
                                            [](auto a, auto b) { return a.query == b.query && a.target == b.target; }));
    EXPECT_GT(plan.useful_blocks(), 0);
    std::size_t edges = 0;
    for (std::size_t index = 0; index < asked.size(); ++index) {
        const listed_pair pair = in.pairs[index];
        const profile& query = queries[plan.pairs()[index].query];
        ASSERT_EQ(pair.lanes, divide_up(query.size(), pair_rows));
        ASSERT_LE(pair.first_lane + pair.lanes, std::min(in.pairs[index + 1].first_lane, in.job_count * warp_lanes));
        ASSERT_EQ(std::string_view(reinterpret_cast<const char*>(in.letters) + pair.first_letter, pair.letters),
                  pieces[plan.pairs()[index].target]);
        for (std::size_t row = 0; row < std::size_t{pair.lanes} * pair_rows; ++row) {
            if (plan.table_kind() != pair_table::lane_bytes) {
                ASSERT_TRUE(holds(in.table, in.table_pitch, in.rows[pair.first_row + row], query, row, 0));
                continue;
            }
            const std::size_t code = random.between(0, scheme.matrix.letters());
            const std::size_t lane = (pair.first_row + row) / pair_rows;
            ASSERT_EQ(reinterpret_cast<const std::int8_t*>(
                          in.table)[(lane * (in.padding_code + 1) + code) * pair_rows + row % pair_rows],
                      row < query.size() && code < in.padding_code ? static_cast<std::int8_t>(query.row(row)[code])
                                                                   : INT8_MIN);
        }
        if (pair.first_lane % warp_lanes + pair.lanes > warp_lanes) {
            ASSERT_EQ(pair.first_lane % warp_lanes, 0);
            ASSERT_GE(pair.first_edge, std::exchange(edges, pair.first_edge + pair.letters));
        }
        for (std::uint32_t lane = pair.first_lane; lane < pair.first_lane + pair.lanes; ++lane) {
            ASSERT_LE(in.jobs[lane / warp_lanes].first_pair, index);
            ASSERT_GE(in.jobs[lane / warp_lanes].steps,
                      pair.letters + std::min(lane % warp_lanes, lane - pair.first_lane));
        }
    }
    EXPECT_LE(plan.map().edges + edges * sizeof(pair_edge), plan.map().end);
}

INSTANTIATE_TEST_SUITE_P(, GpuPlan, testing::Range(0U, 8U));

}  // namespace
}  // namespace swsearch::test
