// What the API's queries and databases hold. This header is private.
#pragma once

#include <memory>
#include <string>

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>
#include "api/swsearch.hpp"
#include "io/sequences.hpp"
#include "search/database/loaded_database.hpp"
#include "search/plan/queries.hpp"

namespace swsearch::api {

/// Empty sequences make no records, but the caller counts them.
class record_numbers {
public:
    /// Notes an empty sequence after that many records.
    void skip(std::size_t records) { records_before_.push_back(records); }
    [[nodiscard]] std::size_t skipped() const { return records_before_.size(); }
    /// The caller's number for a record.
    [[nodiscard]] std::size_t index_of(std::size_t record) const;
    /// The reverse. None for an empty sequence.
    [[nodiscard]] std::optional<std::size_t> record_of(std::size_t index) const;

private:
    std::vector<std::size_t> records_before_;
};

struct numbered_records {
    io::sequence_chunk records;
    record_numbers numbers;
};

/// Without `headers`, each record's is its index. Throws std::invalid_argument, which names the `kind`, for a bad
/// sequence.
[[nodiscard]] numbered_records view_records(std::span<const std::string_view> sequences, std::string_view kind,
                                            std::size_t longest, std::span<const std::string_view> headers = {});

struct query_set::contents {
    swsearch::query_set queries;
    record_numbers numbers{};
    std::vector<label> labels{};  ///< of the empty ones too
    std::vector<std::string> files{};
};

struct database::contents {
    std::unique_ptr<const swsearch::database> targets;
    std::string name = "targets";
    std::vector<std::string> files{};
    const io::sequence_chunk* records = nullptr;  ///< null if they are streamed
    record_numbers numbers{};
    std::vector<std::string_view> headers{};  ///< of the empty ones too; none if they have none

    [[nodiscard]] bool is_empty() const { return records != nullptr && records->size() == 0; }
};

}  // namespace swsearch::api
