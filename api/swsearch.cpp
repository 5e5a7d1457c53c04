#include "api/swsearch.hpp"

#include "api/bridge.hpp"
#include "api/contents.hpp"
#include "api/sinks.hpp"
#include "search/output/destination.hpp"
#include "search/request/path_checks.hpp"

namespace swsearch::api {
namespace {

/// With nothing to read or send, a smaller task would be over before a GPU has the next.
constexpr std::size_t lasting_chunk_size = 32'768;

/// Calls search(settings, hooks), unless there is nothing to search.
template <class function>
void run_search(const swsearch::query_set& queries, const swsearch::database& targets, bool has_work,
                const options& chosen, function search) try {
    const unbound_thread helpers;
    search_settings settings = request_of(chosen).search;
    if (targets.lasting() && !chosen.named.contains("chunk-size")) {
        settings.chunk_size = lasting_chunk_size;
    }
    if (queries.records.residue_count > most_query_residues) {
        throw std::invalid_argument("the queries together pass the limit of 2 billion residues");
    }
    progress_observer listener(chosen);
    if (has_work) {
        search(settings, search_hooks{.listener = listener, .interrupt = chosen.stop});
    }
} catch (...) {
    rethrow_as_promised(chosen.stop);
}

}  // namespace

std::string_view version() {
    return SWSEARCH_VERSION;
}

struct engine::hardware_state : swsearch::engine {
    using swsearch::engine::engine;
};

column_value hit::operator[](std::string_view column) const {
    return io::column_named(column).type.value({.hit = row->row, .counts = row->counts, .taxa = &row->taxa});
}

engine::engine(hardware devices, std::optional<int> threads, const named_options& named) try {
    const unbound_thread helpers;
    state_ = std::make_shared<hardware_state>(devices_of(devices, threads, named));
} catch (...) {
    rethrow_as_promised();
}

std::vector<hit> engine::search(const query_set& queries, const database& targets, const options& chosen) const try {
    const query_set::contents& asked = *queries.contents_;
    const database::contents& searched = *targets.contents_;
    hit_sink out(asked.numbers, searched.numbers);
    run_search(asked.queries, *searched.targets, asked.queries.records.size() > 0 && !searched.is_empty(), chosen,
               [&](const search_settings& settings, const search_hooks& hooks) {
                   swsearch::search(*state_, *searched.targets, asked.queries, settings, out, hooks);
               });
    return std::move(out.hits);
} catch (const file_error& refusal) {
    if (refusal.code != 0 || targets.contents_->records == nullptr) {
        throw;
    }
    // All is in memory, so the cause is a sequence or the matrix.
    throw std::invalid_argument(refusal.what());
} catch (...) {
    rethrow_as_promised(chosen.stop);
}

score_matrix engine::score(const query_set& queries, const database& targets, const options& chosen) const try {
    const query_set::contents& asked = *queries.contents_;
    const database::contents& searched = *targets.contents_;
    score_matrix matrix{
        .targets = searched.records == nullptr ? 0 : targets.size(), .queries = asked.labels.size(), .scores = {}};
    matrix.scores.resize(matrix.targets * matrix.queries);
    matrix_sink out(matrix, asked.numbers, searched.numbers);
    run_search(asked.queries, *searched.targets, asked.queries.records.size() > 0 && !searched.is_empty(), chosen,
               [&](const search_settings& settings, const search_hooks& hooks) {
                   score_all(*state_, *searched.targets, asked.queries, settings, out, hooks);
               });
    return matrix;
} catch (...) {
    rethrow_as_promised(chosen.stop);
}

void engine::write(const std::string& path, const std::string& format, const query_set& queries,
                   const database& targets, const options& chosen) const {
    const swsearch::query_set& asked = queries.contents_->queries;
    const database::contents& searched = *targets.contents_;
    run_search(asked, *searched.targets, true, chosen, [&](const search_settings& settings, const search_hooks& hooks) {
        std::vector<std::string> inputs = searched.files;
        inputs.insert(inputs.end(), queries.contents_->files.begin(), queries.contents_->files.end());
        require_distinct(inputs, {path});
        destination(path, output_format(format))
            .search(searched.name, inputs, *state_, *searched.targets, asked, settings, hooks);
    });
}

std::vector<hit> search(std::span<const std::string_view> queries, std::span<const std::string_view> targets,
                        const options& chosen) {
    return engine(chosen.devices, chosen.threads).search(queries, database::view(targets), chosen);
}

}  // namespace swsearch::api
