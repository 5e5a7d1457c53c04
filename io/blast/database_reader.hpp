#pragma once

#include <memory>

#include "io/blast/volume_set.hpp"
#include "io/sequences.hpp"

namespace swsearch::io::blast {

/// Streams the records, with headers as io/deflines.hpp describes them. The set must outlive the reader.
[[nodiscard]] std::unique_ptr<sequence_reader> open_volumes(const volume_set& set, reader_options options);

}  // namespace swsearch::io::blast
