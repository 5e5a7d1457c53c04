#include "api/contents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "api/bridge.hpp"
#include "io/deflines.hpp"
#include "search/database/file_database.hpp"

namespace swsearch::api {
namespace {

struct owned_records {
    numbered_records numbered;
    std::vector<std::string_view> headers;
};

owned_records own_all(std::vector<record> records, std::string_view kind, std::size_t longest) {
    const auto owned = std::make_shared<std::vector<record>>(std::move(records));
    std::vector<std::string_view> headers;
    std::vector<std::string_view> letters;
    for (record& one : *owned) {
        // A header is one line in every format.
        std::ranges::replace_if(one.header, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
        headers.emplace_back(one.header);
        letters.emplace_back(one.letters);
    }
    numbered_records numbered = view_records(letters, kind, longest, headers);
    numbered.records.storage.push_back(owned);
    return {std::move(numbered), std::move(headers)};
}

template <class contents>
std::shared_ptr<contents> holding(numbered_records given) {
    auto loaded = std::make_unique<const loaded_database>(std::move(given.records));
    const auto made = std::make_shared<contents>();
    made->records = &loaded->records();
    made->targets = std::move(loaded);
    made->numbers = std::move(given.numbers);
    return made;
}

template <class contents>
std::shared_ptr<const contents> from_files(swsearch::query_set&& queries, const std::vector<std::string>& paths) {
    const auto made = std::make_shared<contents>(contents{.queries = std::move(queries), .files = paths});
    const io::sequence_chunk& records = made->queries.records;
    for (std::size_t query = 0; query < records.size(); ++query) {
        made->labels.push_back(label_of(records.headers[query], records.residues[query].size()));
    }
    return made;
}

}  // namespace

label label_of(std::string_view header, std::size_t length) {
    const io::defline first = io::deflines_of(header).front();
    return {.id = std::string(first.id), .title = std::string(first.title), .length = length};
}

query_set query_set::own(std::vector<record> records) try {
    std::vector<label> labels(records.size());
    std::ranges::transform(records, labels.begin(), [](const record& one) {
        return label{std::string(io::id_of(one.header)), one.header, one.letters.size()};
    });
    numbered_records own = own_all(std::move(records), "query", longest_query).numbered;
    return query_set(std::make_shared<const contents>(
        contents{{"the queries", std::move(own.records)}, std::move(own.numbers), std::move(labels)}));
} catch (...) {
    rethrow_as_promised();
}

query_set query_set::load(const std::vector<std::string>& paths, const warning_handler& warn) try {
    handler_observer listener(warn);
    return query_set(from_files<contents>(read_queries(paths, listener), paths));
} catch (...) {
    rethrow_as_promised();
}

query_set query_set::load_profiles(const std::vector<std::string>& paths, const warning_handler& warn) try {
    handler_observer listener(warn);
    return query_set(from_files<contents>(read_aligned_queries(paths, listener), paths));
} catch (...) {
    rethrow_as_promised();
}

std::vector<label> query_set::labels() const {
    return contents_->labels;
}

database database::view(std::span<const std::string_view> sequences) try {
    return database(holding<contents>(view_records(sequences, "target", io::longest_sequence)));
} catch (...) {
    rethrow_as_promised();
}

database database::own(std::vector<std::string> sequences) try {
    const auto owned = std::make_shared<const std::vector<std::string>>(std::move(sequences));
    const std::vector<std::string_view> views(owned->begin(), owned->end());
    numbered_records numbered = view_records(views, "target", io::longest_sequence);
    numbered.records.storage.push_back(owned);
    return database(holding<contents>(std::move(numbered)));
} catch (...) {
    rethrow_as_promised();
}

database database::own_records(std::vector<record> records) try {
    owned_records own = own_all(std::move(records), "target", io::longest_sequence);
    const auto made = holding<contents>(std::move(own.numbered));
    made->headers = std::move(own.headers);
    return database(made);
} catch (...) {
    rethrow_as_promised();
}

database database::stream(const std::vector<std::string>& paths, const named_options& named) try {
    if (paths.empty()) {
        throw std::invalid_argument("a database needs a file");
    }
    database_choice choice = read_database(words_of(named, scope::database));
    choice.names = paths;
    // A library must not bring a signal upon its caller.
    choice.maps = false;
    const auto made = std::make_shared<contents>();
    made->targets = std::make_unique<const file_database>(choice);
    made->name = fmt::format("{}", fmt::join(paths, " "));
    made->files = made->targets->files();
    return database(made);
} catch (...) {
    rethrow_as_promised();
}

database database::load(const std::vector<std::string>& paths, const warning_handler& warn, const named_options& named,
                        const std::stop_token& stop) try {
    const std::shared_ptr<const contents> files = stream(paths, named).contents_;
    handler_observer listener(warn);
    const auto made = holding<contents>({read_all(*files->targets, listener, stop), {}});
    made->name = files->name;
    made->files = files->files;
    made->headers = made->records->headers;
    return database(made);
} catch (...) {
    rethrow_as_promised(stop);
}

std::size_t database::size() const {
    if (contents_->records == nullptr) {
        throw std::invalid_argument("a streamed database is not known before it is searched");
    }
    return contents_->numbers.skipped() + contents_->records->size();
}

std::string_view database::header(std::size_t index) const {
    if (index >= size()) {
        throw std::invalid_argument(fmt::format("there is no target {} among {}", index, size()));
    }
    return contents_->headers.empty() ? "" : io::header_line(contents_->headers[index]);
}

}  // namespace swsearch::api
