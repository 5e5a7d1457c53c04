#include "search/refine/refine_batch.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "align_kernels/cpu/pair_aligner.hpp"

namespace swsearch {
namespace {

/// A few milliseconds of work.
constexpr double job_cells = 2e7;
/// What an alignment costs apart from its cells.
constexpr double alignment_cells = 1e4;

std::vector<column_run> runs_of(std::string_view columns) {
    std::vector<column_run> runs;
    while (!columns.empty()) {
        const std::size_t length = std::min(columns.find_first_not_of(columns.front()), columns.size());
        runs.push_back({.kind = columns.front(), .length = static_cast<std::uint32_t>(length)});
        columns.remove_prefix(length);
    }
    return runs;
}

/// The jobs of one batch share this, and the last to let go of it hands the results over.
class batch_work : public std::enable_shared_from_this<batch_work> {
public:
    batch_work(const refine_context& context, const query_batch& batch, database_size size)
        : context_(context), plan_(context.plan), batch_(batch), size_(size) {
        size_.residues = plan_.settings.limits.database_residues.value_or(size.residues);
    }
    batch_work(const batch_work&) = delete;
    batch_work& operator=(const batch_work&) = delete;

    ~batch_work() {  // NOLINT(bugprone-exception-escape): the promise is set only here
        if (failure_) {
            outcome_.set_exception(std::exchange(failure_, nullptr));
        } else {
            outcome_.set_value(std::move(results_));
        }
    }

    std::future<std::vector<query_result>> start() {
        post([this] { select_all(); }, true);
        return outcome_.get_future();
    }

private:
    /// A hit that lacks its alignment.
    struct open_hit {
        std::uint32_t query;  ///< within the batch
        hit* found;
        letter_range window;
        letter_range rows;
    };

    template <class function>
    void post(function work, bool urgent) {
        const auto job = [self = shared_from_this(), work] {
            try {
                if (!self->context_.stop.stop_requested()) {
                    work();
                }
            } catch (...) {
                if (!self->has_failed_.exchange(true)) {
                    self->failure_ = std::current_exception();
                }
            }
        };
        context_.machine.threads().post(job, urgent);
    }

    void select_all() {
        results_.reserve(batch_.size);
        for (std::uint32_t query = 0; query < batch_.size; ++query) {
            select(query, results_.emplace_back(query_result{.query = batch_.first + query}));
        }
        if (plan_.needs->alignments) {
            post_alignments();
        }
    }

    /// Takes the best candidates, and of those the ones that pass the limit on E-values.
    void select(std::uint32_t query, query_result& result) {
        const hit_limits& limits = plan_.settings.limits;
        std::vector<candidate> ranked = context_.candidates.of(result.query);
        std::ranges::sort(ranked, &candidate_rank::before, &candidate::rank);
        result.hits.reserve(ranked.size());
        for (std::size_t place = 0; place < ranked.size(); ++place) {
            candidate& next = ranked[place];
            hsp best{.score = next.rank.score, .query_frame = next.query_frame, .target_frame = next.target_frame};
            if (const auto& model = plan_.method.significance) {
                const pair_lengths lengths{plan_.queries.residues[result.query].size(), next.target->length};
                best.bits = model->bits(best.score);
                best.evalue = model->evalue(best.score, lengths, size_);
            }
            if (best.evalue > limits.evalue_limit()) {
                continue;
            }
            if (place == limits.max_hits) {
                result.is_cut = true;
                break;
            }
            result.hits.push_back({.number = next.rank.target, .target = std::move(next.target), .alignments = {best}});
            open_.push_back({.query = query, .found = &result.hits.back(), .window = next.window, .rows = next.rows});
        }
    }

    void post_alignments() {
        const auto cells_of = [this](const open_hit& next) {
            const std::size_t rows = batch_.profile_of({next.query, next.found->alignments.front().query_frame}).size();
            return alignment_cells + static_cast<double>(std::min(rows, next.rows.size()) * next.window.size());
        };
        for (std::span rest(open_); !rest.empty();) {
            double cells = cells_of(rest.front());
            std::size_t count = 1;
            while (count < rest.size() && cells + cells_of(rest[count]) <= job_cells) {
                cells += cells_of(rest[count++]);
            }
            // A long pair goes ahead of the queue, so that it does not finish last.
            post([this, hits = rest.first(count)] { align(hits); }, cells > job_cells);
            rest = rest.subspan(count);
        }
    }

    /// Hits with one query's frame and rows come together, so that it is laid out once.
    void align(std::span<open_hit> hits) const {
        const auto layout_of = [](const open_hit& next) {
            return std::tuple(next.query, next.found->alignments.front().query_frame, next.rows.begin, next.rows.end);
        };
        std::ranges::sort(hits, {}, layout_of);
        std::optional<cpu::pair_aligner> aligner;
        for (const open_hit& next : hits) {
            const auto [query, found, window, rows] = next;
            hsp& best = found->alignments.front();
            if (!aligner || layout_of(next) != layout_of((&next)[-1])) {
                const profile some = batch_.profile_of({query, best.query_frame}).slice(rows.begin, rows.size());
                aligner ? aligner->load(some) : void(aligner.emplace(some, context_.machine.simd()));
            }
            const alignment path =
                aligner->align(found->target->read(plan_.method.targets, best.target_frame, window), best.score);
            best.query = {static_cast<std::uint32_t>(rows.begin + path.query_begin),
                          static_cast<std::uint32_t>(rows.begin + path.query_end)};
            best.target = {static_cast<std::uint32_t>(window.begin + path.target_begin),
                           static_cast<std::uint32_t>(window.begin + path.target_end)};
            best.columns = runs_of(path.columns);
        }
    }

    const refine_context& context_;
    const search_plan& plan_;
    const query_batch& batch_;
    database_size size_;
    std::vector<query_result> results_;
    std::vector<open_hit> open_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
    std::promise<std::vector<query_result>> outcome_;
};

}  // namespace

std::future<std::vector<query_result>> refine_batch(const refine_context& context, const query_batch& batch,
                                                    database_size size) {
    return std::make_shared<batch_work>(context, batch, size)->start();
}

}  // namespace swsearch
