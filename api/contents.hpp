// What the API's queries and databases hold. This header is private.
#pragma once

#include <memory>
#include <string>

#include "api/records.hpp"
#include "api/swsearch.hpp"
#include "search/database/loaded_database.hpp"
#include "search/plan/queries.hpp"

namespace swsearch::api {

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
