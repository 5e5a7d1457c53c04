#include "search/output/report_sink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "align_kernels/scoring/matrices.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "search/output/hit_rows.hpp"

namespace swsearch {
namespace {

constexpr std::size_t most_pending_bytes = std::size_t{256} << 20U;
constexpr std::size_t job_bytes = std::size_t{1} << 18U;

/// One alignment in a query's report or, without one, what comes before them all.
struct entry {
    const query_result* result;
    const hit* found = nullptr;
    const hsp* aligned = nullptr;
    io::pair_coverage coverage{};
};

/// Generous for every format.
std::size_t estimated_bytes(const search_plan& plan, entry next) {
    const std::size_t query = plan.queries.headers[next.result->query].size() + 64;
    const std::size_t letters = plan.needs->alignments ? plan.queries.residues[next.result->query].size() : 0;
    return query + letters + (next.found == nullptr ? 0 : next.found->target->header.size());
}

/// What a format writes before or after a query's hits.
std::string text_around(decltype(&io::report_format::before_hits) part, const io::report_format& format,
                        const io::report_context& context, const search_plan& plan, const query_result& result) {
    std::vector<io::hit_row> rows;
    rows.reserve(result.hits.size());
    for (const hit& found : result.hits) {
        for (const hsp& aligned : found.alignments) {
            rows.push_back(bare_row(plan, result, found, aligned));
        }
    }
    io::query_report query{.number = result.query,
                           .header = plan.queries.headers[result.query],
                           .letters = plan.queries.residues[result.query],
                           .hits = rows,
                           .is_last = result.query + 1 == plan.queries.size(),
                           .length = query_side(plan, result.query).length};
    query.with_letters = [&](std::size_t index) {
        const hit& found = result.hits[rows[index].rank];
        return full_row(plan, result, found, found.alignments[rows[index].rank_in_pair]);
    };
    if (const auto& significance = plan.method.significance) {
        const auto length = static_cast<double>(plan.method.queries.frame_length(query.letters.size(), 1));
        const search_space space = significance->adjusted_space(length, result.database);
        query.length_adjustment = space.length_adjustment;
        query.search_space = space.cells;
    }
    return (format.*part)(context, query);
}

void append(std::string& text, const io::report_format& format, const io::report_context& context,
            const search_plan& plan, entry next) {
    const query_result& result = *next.result;
    if (next.found == nullptr) {
        text += text_around(&io::report_format::before_hits, format, context, plan, result);
    } else {
        io::hit_row row = full_row(plan, result, *next.found, *next.aligned);
        row.coverage = next.coverage;
        format.append(text, row);
    }
    if (result.hits.empty() || next.aligned == &result.hits.back().alignments.back()) {
        text += text_around(&io::report_format::after_hits, format, context, plan, result);
    }
}

io::report_parameters parameters_to_report(const search_plan& plan) {
    const search_method& method = plan.method;
    const scoring_choice& choice = plan.settings.scoring;
    const std::string matrix = choice.matrix.value_or(method.mode == io::search_mode::blastn ? "" : "BLOSUM62");
    io::report_parameters parameters{
        .matrix = protein_scheme(io::upper_case(matrix)) ? io::upper_case(matrix) : matrix,
        .reward = method.shown.scores.reward,
        .penalty = method.shown.scores.penalty,
        .gap_open = method.shown.gaps.open,
        .gap_extend = method.shown.gaps.extend,
        .evalue_limit = plan.settings.limits.evalue_limit(),
        .composition = plan.rules.composition,
        .genetic_code = method.queries.translates() ? choice.query_code : choice.database_code};
    if (method.significance) {
        const gumbel_parameters& gumbel = method.significance->parameters();
        parameters.lambda = gumbel.lambda * method.shown.score_unit;
        parameters.k = gumbel.k;
        // Nats for each point of score, over letters for each point.
        parameters.entropy = gumbel.mean.slope > 0 ? gumbel.lambda / gumbel.mean.slope : 0;
    }
    return parameters;
}

/// Leaves out the alignments that stack the same letters on the query as an earlier one does, or as the query itself.
void drop_repeated_rows(query_result& result, const search_plan& plan) {
    const std::string_view query = plan.queries.residues[result.query];
    std::unordered_set<std::string> seen{io::a3m_row(query)};
    for (hit& found : result.hits) {
        std::erase_if(found.alignments, [&](const hsp& aligned) {
            return !seen.insert(io::a3m_row(full_row(plan, result, found, aligned))).second;
        });
    }
    std::erase_if(result.hits, [](const hit& found) { return found.alignments.empty(); });
}

void require_name(const std::string& input, std::string_view id, const std::string& objection, bool is_new) {
    if (!objection.empty() || !is_new) {
        throw io::error(
            input, fmt::format("record '{}': {}", id,
                               is_new ? objection : "another has that name, and this format cannot tell them apart"));
    }
}

}  // namespace

report_sink::report_sink(std::shared_ptr<const io::report_format> format, std::string database, io::output_file& out,
                         cpu::thread_pool& threads)
    : format_(std::move(format)),
      context_{.mode = {}, .version = SWSEARCH_VERSION, .database = std::move(database), .queries = 0},
      out_(out),
      threads_(threads) {}

void report_sink::begin(std::shared_ptr<const search_plan> plan, bool resumes) {
    plan_ = std::move(plan);
    context_.mode = plan_->method.mode;
    context_.psiblast_round = plan_->settings.iteration.as_psiblast ? plan_->round : 0;
    context_.queries = plan_->queries_of_all_shards;
    context_.parameters = parameters_to_report(*plan_);
    if (!plan_->queries.headers.empty()) {
        context_.first_query = query_side(*plan_, 0);
    }
    std::unordered_set<std::string_view> names;
    const bool are_distinct = needs().distinct_names;
    for (const std::string_view header : plan_->queries.headers) {
        const std::string_view id = io::id_of(header);
        require_name(plan_->query_name, id, format_->query_objection(id), !are_distinct || names.insert(id).second);
    }
    // It waits its turn, so that a search that fails early prints nothing.
    if (!resumes && !needs().targets_first) {
        pending_.push_back(
            {.text = threads_.submit([text = format_->opening(context_, {})] { return text; }), .bytes = 1});
        ++pending_bytes_;
    }
}

void report_sink::take(std::vector<query_result> results) {
    if (!results.empty()) {
        context_.sequences = results.front().database.sequences;
        context_.residues = results.front().database.residues;
    }
    if (needs().distinct_rows && !plan_->settings.limits.plain) {
        threads_.for_each(results.size(), [&](std::size_t index) { drop_repeated_rows(results[index], *plan_); }, true);
    }
    if (needs().targets_first) {
        list_targets(results);
        held_.push_back(std::move(results));
    } else {
        start_formatting(std::move(results));
    }
}

/// The jobs own all that they use, so nothing need wait for them after an error.
void report_sink::start_formatting(std::vector<query_result> results) {
    const auto shared = std::make_shared<const std::vector<query_result>>(std::move(results));
    std::vector<entry> entries;
    std::size_t bytes = 0;
    const auto start_job = [&] {
        auto job = [shared, entries = std::exchange(entries, {}), format = format_, context = context_, plan = plan_] {
            std::string text;
            for (const entry next : entries) {
                append(text, *format, context, *plan, next);
            }
            return format->sealed(std::move(text));
        };
        pending_.push_back({.text = threads_.submit(std::move(job), true), .bytes = bytes});
        pending_bytes_ += std::exchange(bytes, 0);
        write_until(most_pending_bytes);
    };
    const auto add = [&](entry next) {
        entries.push_back(next);
        bytes += estimated_bytes(*plan_, next);
        if (bytes >= job_bytes) {
            start_job();
        }
    };
    const io::report_needs wanted = needs();
    for (const query_result& result : *shared) {
        add({.result = &result});
        const std::size_t length = plan_->queries.residues[result.query].size();
        for (const hit& found : std::span(result.hits).first(wanted.whole_queries ? 0 : result.hits.size())) {
            const auto coverage =
                wanted.pair_coverage ? coverage_of(plan_->method, length, found) : io::pair_coverage{};
            for (const hsp& aligned : found.alignments) {
                add({.result = &result, .found = &found, .aligned = &aligned, .coverage = coverage});
            }
        }
    }
    if (!entries.empty()) {
        start_job();
    }
}

void report_sink::write_until(std::size_t pending_bytes) {
    const auto is_ready = [this] {
        return !pending_.empty() &&
               pending_.front().text.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (pending_bytes_ > pending_bytes || is_ready()) {
        out_.write(pending_.front().text.get());
        pending_bytes_ -= pending_.front().bytes;
        pending_.pop_front();
    }
}

void report_sink::list_targets(const std::vector<query_result>& results) {
    const bool are_distinct = needs().distinct_names;
    const bool lists_queries = needs().lists_queries;
    for (const query_result& result : results) {
        for (const hit& found : result.hits) {
            if (lists_queries) {
                targets_.try_emplace(result.query, query_side(*plan_, result.query));
            } else if (targets_.try_emplace(found.number, target_side(found)).second) {
                const std::string_view id = io::id_of(found.target->header);
                require_name(context_.database, id, format_->target_objection(id),
                             !are_distinct || target_names_.insert(id).second);
            }
        }
    }
}

void report_sink::write_held() {
    std::vector<io::hit_side> targets(targets_.size());
    std::ranges::transform(targets_, targets.begin(), [](const auto& numbered) { return numbered.second; });
    out_.write(format_->opening(context_, targets));
    for (std::vector<query_result>& results : held_) {
        start_formatting(std::move(results));
    }
}

void report_sink::finish() {
    if (needs().targets_first) {
        write_held();
    }
    flush();
    if (const portion shard = plan_->settings.shard; needs().closes_every_shard || shard.index + 1 == shard.count) {
        out_.write(format_->closing(context_));
    }
}

}  // namespace swsearch
