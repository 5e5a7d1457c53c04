// FASTA, FASTQ, GenBank, EMBL, UniProt, PIR and a bare sequence. docs/formats.md has the rules.
#pragma once

#include <memory>

#include "io/bytes/input_file.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

[[nodiscard]] std::unique_ptr<sequence_reader> open_text(std::unique_ptr<input_file> file, reader_options options);

}  // namespace swsearch::io
