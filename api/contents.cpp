#include "api/contents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <deque>
#include <ranges>
#include <stdexcept>
#include "api/bridge.hpp"
#include "io/deflines.hpp"
#include "io/residues.hpp"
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
std::shared_ptr<const contents> as_read(swsearch::query_set&& queries, const input& source) {
    const auto made = std::make_shared<contents>(
        contents{.queries = std::move(queries), .files = source.contents ? std::vector<std::string>() : source.names});
    const io::sequence_chunk& records = made->queries.records;
    for (std::size_t query = 0; query < records.size(); ++query) {
        const io::defline first = io::deflines_of(records.headers[query]).front();
        made->labels.push_back({std::string(first.id), std::string(first.title), records.residues[query].size()});
    }
    return made;
}

}  // namespace

std::size_t record_numbers::index_of(std::size_t record) const {
    return record + (std::ranges::upper_bound(records_before_, record) - records_before_.begin());
}

std::optional<std::size_t> record_numbers::record_of(std::size_t index) const {
    const auto records = std::views::iota(std::size_t{0}, index);
    const std::size_t record =
        *std::ranges::partition_point(records, [&](std::size_t one) { return index_of(one) < index; });
    return index_of(record) == index ? std::optional(record) : std::nullopt;
}

numbered_records view_records(std::span<const std::string_view> sequences, std::string_view kind, std::size_t longest,
                              std::span<const std::string_view> headers) {
    const auto indices = std::make_shared<std::deque<std::string>>();
    io::sequence_chunk chunk;
    record_numbers numbers;
    chunk.storage.push_back(indices);
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        const std::string_view letters = sequences[index];
        const std::string_view header = headers.empty() ? indices->emplace_back(std::to_string(index)) : headers[index];
        const std::string_view id = io::id_of(header);
        if (letters.size() > longest) {
            throw std::invalid_argument(
                fmt::format("{} {} is longer than the limit of {} residues", kind, id, longest));
        }
        if (!io::all_residues(letters)) {
            throw std::invalid_argument(
                fmt::format("{} {}: byte {} is neither a letter nor '*'", kind, id,
                            std::ranges::find_if_not(letters, io::is_residue) - letters.begin()));
        }
        if (chunk.first_non_nucleotide.empty() && !io::all_nucleotides(letters)) {
            chunk.first_non_nucleotide =
                fmt::format("{} {}: '{}'", kind, id, *std::ranges::find_if_not(letters, io::is_nucleotide));
        }
        if (letters.empty()) {
            numbers.skip(chunk.size());
        } else {
            chunk.add(header, letters);
        }
    }
    return {std::move(chunk), std::move(numbers)};
}

input input::text(std::string name, std::string contents) {
    input made{std::move(name)};
    made.contents = std::make_shared<const std::string>(std::move(contents));
    return made;
}

query_set query_set::view(std::span<const std::string_view> sequences) try {
    auto [records, numbers] = view_records(sequences, "query", longest_query);
    std::vector<label> labels(sequences.size());
    std::ranges::transform(sequences, labels.begin(), [](std::string_view one) { return label{"", "", one.size()}; });
    return query_set(std::make_shared<const contents>(
        contents{{"the queries", std::move(records)}, std::move(numbers), std::move(labels)}));
} catch (...) {
    rethrow_as_promised();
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

query_set query_set::load(const input& source, const warning_handler& warn) try {
    const unbound_thread readers;
    warning_observer listener(warn);
    return query_set(as_read<contents>(
        source.contents ? read_queries_of(text_database(source.names.at(0), source.contents), listener)
                        : read_queries(source.names, listener),
        source));
} catch (...) {
    rethrow_as_promised();
}

query_set query_set::load_profiles(const input& source, const warning_handler& warn) try {
    warning_observer listener(warn);
    return query_set(as_read<contents>(read_aligned_queries(source.names, listener, source.contents.get()), source));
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

database database::stream(const input& source, const named_options& named) try {
    database_choice choice = settled({}, named, scope::database).database;
    if (source.names.empty() || (source.contents && !choice.filter.keeps_all())) {
        throw std::invalid_argument(source.contents ? "taxa and lists of IDs need a file" : "a database needs a file");
    }
    choice.names = source.names;
    // A library must not bring a signal upon its caller.
    choice.maps = false;
    const auto made = std::make_shared<contents>();
    if (source.contents) {
        made->targets = std::make_unique<const text_database>(source.names.front(), source.contents);
    } else {
        made->targets = std::make_unique<const file_database>(choice);
        made->name = fmt::format("{}", fmt::join(source.names, " "));
    }
    made->files = made->targets->files();
    return database(made);
} catch (...) {
    rethrow_as_promised();
}

database database::load(const input& source, const warning_handler& warn, const named_options& named,
                        const std::stop_token& stop) try {
    const unbound_thread readers;
    const std::shared_ptr<const contents> files = stream(source, named).contents_;
    warning_observer listener(warn);
    const auto made = holding<contents>({read_all(*files->targets, listener, stop), {}});
    made->name = files->name;
    made->files = files->files;
    made->headers = made->records->headers;
    return database(made);
} catch (...) {
    rethrow_as_promised(stop);
}

bool database::exists(const std::string& name) {
    return names_database(name);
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

std::string_view database::letters(std::size_t index) const {
    (void)header(index);
    const std::optional<std::size_t> record = contents_->numbers.record_of(index);
    return record ? contents_->records->residues[*record] : "";
}

}  // namespace swsearch::api
