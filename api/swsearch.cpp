#include "api/swsearch.hpp"

#include <iterator>

#include "api/bridge.hpp"
#include "api/contents.hpp"
#include "api/sinks.hpp"
#include "search/options/option_values.hpp"
#include "search/options/path_checks.hpp"
#include "search/sinks/a3m_folder.hpp"
#include "search/sinks/file_output.hpp"

namespace swsearch::api {
namespace {

/// With nothing to read or send, a smaller task would be over before a GPU has the next.
constexpr std::size_t lasting_chunk_size = 32'768;

device_choice keeping_targets(device_choice choice) {
    choice.keeps_targets = true;
    return choice;
}

/// Calls search(settings, aids), unless there is nothing to search.
template <class function>
void run_search(const swsearch::query_set& queries, const swsearch::database& targets, bool has_work,
                const options& chosen, function search) try {
    search_settings settings = settings_of(chosen);
    if (targets.lasting() && !chosen.named.contains("chunk-size")) {
        settings.chunk_size = lasting_chunk_size;
    }
    if (queries.records.residue_count > most_query_residues) {
        throw std::invalid_argument("the queries together pass the limit of 2 billion residues");
    }
    handler_observer listener(chosen.warn, chosen.on_progress);
    if (has_work) {
        search(settings, search_aids{.listener = listener, .interrupt = chosen.stop});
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

engine::engine(hardware devices, std::optional<int> threads) try
    : state_(std::make_shared<hardware_state>(keeping_targets(devices_of(devices, threads)))) {
} catch (...) {
    rethrow_as_promised();
}

engine engine::open(const named_options& named) try {
    return engine(std::make_shared<hardware_state>(keeping_targets(read_devices(words_of(named, scope::engine)))));
} catch (...) {
    rethrow_as_promised();
}

std::vector<hit> engine::search(std::span<const std::string_view> queries, const database& targets,
                                const options& chosen) const try {
    auto [records, numbers] = view_records(queries, "query", longest_query);
    const query_set viewed(std::make_shared<const query_set::contents>(
        query_set::contents{{"the queries", std::move(records)}, std::move(numbers)}));
    std::vector<full_hit> found = find(viewed, targets, chosen);
    return {std::move_iterator(found.begin()), std::move_iterator(found.end())};
} catch (const file_error& refusal) {
    if (targets.contents_->records == nullptr) {
        throw;
    }
    // All is in memory, so the cause is a sequence or the matrix.
    throw std::invalid_argument(refusal.what());
} catch (...) {
    rethrow_as_promised(chosen.stop);
}

std::vector<full_hit> engine::find(const query_set& queries, const database& targets, const options& chosen) const {
    const query_set::contents& asked = *queries.contents_;
    const database::contents& searched = *targets.contents_;
    hit_sink out(asked.numbers, searched.numbers);
    run_search(asked.queries, *searched.targets, asked.queries.records.size() > 0 && !searched.is_empty(), chosen,
               [&](const search_settings& settings, const search_aids& aids) {
                   swsearch::search(*state_, *searched.targets, asked.queries, settings, out, aids);
               });
    return std::move(out.hits);
}

score_matrix engine::score(const query_set& queries, const database& targets, const options& chosen) const try {
    const query_set::contents& asked = *queries.contents_;
    const database::contents& searched = *targets.contents_;
    score_matrix matrix{
        .targets = searched.records == nullptr ? 0 : targets.size(), .queries = asked.labels.size(), .scores = {}};
    matrix.scores.resize(matrix.targets * matrix.queries);
    matrix_sink out(matrix, asked.numbers, searched.numbers);
    run_search(asked.queries, *searched.targets, asked.queries.records.size() > 0 && !searched.is_empty(), chosen,
               [&](const search_settings& settings, const search_aids& aids) {
                   score_all(*state_, *searched.targets, asked.queries, settings, out, aids);
               });
    return matrix;
} catch (...) {
    rethrow_as_promised(chosen.stop);
}

void engine::write(const std::string& path, const std::string& format, const query_set& queries,
                   const database& targets, const options& chosen) const {
    const swsearch::query_set& asked = queries.contents_->queries;
    const database::contents& searched = *targets.contents_;
    run_search(asked, *searched.targets, true, chosen, [&](const search_settings& settings, const search_aids& aids) {
        std::vector<std::string> inputs = searched.files;
        inputs.insert(inputs.end(), queries.contents_->files.begin(), queries.contents_->files.end());
        require_distinct(inputs, {path});
        const std::shared_ptr<const io::report_format> report = parse_format(format);
        const std::optional<a3m_folder> folder = a3m_folder::of(path, format);
        if (folder) {
            folder->require_names(asked, inputs);
        }
        io::output_file out(folder ? folder->whole() : path);
        search_into({out, format, report, searched.name}, *state_, *searched.targets, asked, settings, aids);
        if (folder) {
            folder->divide(out.temporary_path(), [](const std::string& name, std::string_view text) {
                io::output_file(name).write_and_commit(text);
            });
        } else {
            out.commit();
        }
    });
}

std::vector<hit> search(std::span<const std::string_view> queries, std::span<const std::string_view> targets,
                        const options& chosen) {
    return engine(chosen.devices, chosen.threads).search(queries, database::view(targets), chosen);
}

}  // namespace swsearch::api
