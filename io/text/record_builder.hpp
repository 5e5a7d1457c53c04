#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/bytes/line_reader.hpp"
#include "io/huge_pages.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// Collects the records of a text file into chunks, and decides what in their text is a residue, what is dropped and
/// what is refused. Messages name the line that `lines` is at.
class record_builder {
public:
    /// Only what a person may have typed is searched for prose and marks.
    enum class origin : std::uint8_t { person, program };

    record_builder(const std::string& name, line_reader& lines, reader_options options)
        : name_(name), lines_(lines), options_(std::move(options)) {}

    void start_chunk(chunk_limits limits);
    [[nodiscard]] bool reaches(chunk_limits limits) const {
        return ends_.size() >= limits.sequences || text_.size() >= limits.bytes;
    }
    [[nodiscard]] sequence_chunk take_chunk();

    void start_record(origin source);
    void add_to_header(std::string_view text) { text_ += text; }
    void end_header();
    /// Takes a line, or part of one, if it has nothing but residues. Any other is for add_untidy.
    [[nodiscard]] bool add_if_tidy(std::string_view text);
    void add_untidy(std::string_view text);
    /// Takes some of the lines that follow this one, if they have its length and nothing but residues.
    void add_similar_lines();
    /// Keeps the record, or skips it if it has no sequence.
    void end_record();
    /// Forgets the record. The warning says that it "`reason` and is skipped".
    void skip_record(std::string_view reason);
    /// Tells how many records were skipped, if not each had a warning.
    void end_file();

    /// Before end_record, for formats with customs of their own.
    void fold_case();
    /// Drops the "P1;" and the final '*', and moves the first residues, which were the description, to the header.
    void convert_from_pir(std::size_t description_letters);

    [[nodiscard]] std::string_view header() const {
        return std::string_view(text_).substr(header_start_, header_end_ - header_start_);
    }
    [[nodiscard]] std::string_view residues() const { return std::string_view(text_).substr(header_end_); }
    /// Counts those that were dropped too: each has a quality in FASTQ.
    [[nodiscard]] std::size_t symbols() const { return symbols_; }

    [[nodiscard]] std::string place(std::uint64_t line) const;
    void warn(std::uint64_t line, std::string_view message) const;
    [[noreturn]] void refuse(std::string_view cause) const { refuse_at(lines_.line_number(), cause); }

private:
    [[noreturn]] void refuse_at(std::uint64_t line, std::string_view cause) const;
    [[nodiscard]] std::string record_id() const;
    void add_typed(std::string_view line);
    void add_symbols(std::string_view text);
    void check_added(std::size_t start);
    void check_for_marks();

    const std::string& name_;
    line_reader& lines_;
    reader_options options_;
    bool warned_of_gaps_ = false;
    std::uint64_t skipped_ = 0;

    large_string text_;                                      ///< the chunk's headers and residues, in turn
    std::vector<std::pair<std::size_t, std::size_t>> ends_;  ///< of each header and its residues
    std::size_t usual_bytes_ = 0;
    std::uint64_t non_nucleotide_line_ = 0;  ///< of the chunk's first residue that is no nucleotide code, or 0
    std::string first_non_nucleotide_;

    origin origin_ = origin::person;
    std::uint64_t header_line_ = 0;
    std::size_t header_start_ = 0;
    std::size_t header_end_ = 0;
    std::size_t symbols_ = 0;
    std::string prose_;  ///< the line that stands in place of the sequence
    std::uint64_t prose_line_ = 0;
    /// A short record's text up to its last line with more than residues, with a newline for each line since the
    /// header.
    std::string as_written_;
    std::size_t residues_written_ = 0;
    std::uint64_t line_written_ = 0;
};

}  // namespace swsearch::io
