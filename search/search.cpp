//     database ─ chunks ─▶ scan ─ candidates ─▶ refine ─ a result for each query ─▶ sink
#include "search/search.hpp"

#include <chrono>
#include <memory>

#include "search/refine/refiner.hpp"
#include "search/resume/progress_keeper.hpp"
#include "search/scan/candidate_table.hpp"
#include "search/scan/scan.hpp"
#include "search/scan/score_table.hpp"

namespace swsearch {

using namespace std::chrono_literals;

search_summary search(engine& machine, const database& targets, const query_set& queries,
                      const search_settings& settings, sink& out, const search_aids& aids) {
    const io::file_watch files(targets.files());
    chunk_stream chunks(targets, aids.listener);
    const auto plan =
        std::make_shared<const search_plan>(queries, chunks.sample(), settings, out.needs(), machine, aids.listener);
    candidate_table candidates(*plan);
    progress_keeper keeper(*plan, targets, files, candidates, aids, [&] { out.flush(); });
    out.begin(plan, keeper.resumes());

    // A batch of queries is refined as soon as it has met the whole database, while the devices go on with the next.
    refiner refine(*plan, chunks, candidates, keeper, machine, out, aids.interrupt);
    const scan_summary scanned = scan(machine, chunks, *plan, candidates, keeper, aids, [&] { refine.advance(0s); });
    while (refine.advance(50ms)) {
        keeper.attend();
    }
    keeper.finish();
    out.finish();
    refine.note_omissions(aids.listener);
    return summarise(*plan, chunks.size(), scanned);
}

search_summary score_all(engine& machine, const database& targets, const query_set& queries,
                         const search_settings& settings, score_sink& out, const search_aids& aids) {
    const io::file_watch files(targets.files());
    chunk_stream chunks(targets, aids.listener);
    const search_plan plan(queries, chunks.sample(), settings, std::nullopt, machine, aids.listener);
    score_table scores(plan.queries.size(), plan.method.shown.score_unit, out);
    progress_keeper keeper(plan, targets, files, scores, aids, [] {});
    out.begin(plan.queries.headers, keeper.resumes());
    const scan_summary scanned = scan(machine, chunks, plan, scores, keeper, aids, [] {});
    keeper.finish();
    out.finish(chunks.size().sequences);
    return summarise(plan, chunks.size(), scanned);
}

}  // namespace swsearch
