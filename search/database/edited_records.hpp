#pragma once

#include <memory>

#include "io/sequences.hpp"
#include "search/request/settings.hpp"

namespace swsearch {

/// The source's records after the edits. Those that end before the part are left out, and a warning counts them; the
/// reader throws io::error if that leaves none.
[[nodiscard]] std::unique_ptr<io::sequence_reader> edited(std::unique_ptr<io::sequence_reader> source,
                                                          const record_edits& edits, io::reader_options options);

}  // namespace swsearch
