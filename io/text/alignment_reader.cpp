#include "io/text/alignment_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "io/bytes/line_reader.hpp"
#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "io/text/consensus.hpp"
#include "io/text/foreign_formats.hpp"
#include "io/text/lookalikes.hpp"

namespace swsearch::io {
namespace {

/// A sequence as the file has it.
struct written_row {
    std::string header;
    std::uint64_t line;  ///< its last so far
    std::string symbols{};
    std::size_t block = 0;  ///< in which it came last, where each block of columns repeats the names
};

enum class layout : std::uint8_t { fasta, stockholm, clustal };

/// Other programs write Clustal's format under their own names.
bool is_clustal_heading(std::string_view line) {
    return line.starts_with("CLUSTAL") || line.starts_with("MUSCLE (") ||
           (!line.starts_with('>') && !line.starts_with('#') &&
            line.find("multiple sequence alignment") != std::string_view::npos);
}

/// ColabFold starts each alignment with the lengths and counts of its chains, such as "#90,120<tab>1,1".
bool is_colabfold_heading(std::string_view line) {
    return line.starts_with('#') && split_words(line).size() == 2 && line.size() > 1 && line[1] != ' ' &&
           line.find_first_not_of("0123456789, \t", 1) == std::string_view::npos;
}

/// In A3M these lie between the columns.
bool is_inserted(char symbol) {
    return symbol == '.' || (symbol >= 'a' && symbol <= 'z');
}

/// Takes the first word out of a line.
std::string_view take_word(std::string_view& line) {
    const std::string_view word(line.begin(), std::ranges::find_if(line, is_space));
    line = unindented(line.substr(word.size()));
    return word;
}

class alignment_parser {
public:
    alignment_parser(const std::string& path, const reader_options& options,
                     const std::function<void(stacked_alignment)>& take)
        : file_(path, options.stop, options.contents), options_(options), take_(take) {}

    void run() {
        while (read_line()) {
            std::string_view line = unindented(line_);
            // MMseqs2 ends each alignment with a NUL.
            if (line.starts_with('\0') && (line.size() == 1 || line[1] == '>' || line[1] == '#')) {
                end_alignment();
                line.remove_prefix(1);
            }
            if (line.starts_with("# STOCKHOLM")) {
                require_closed();
                end_alignment();
                layout_ = layout::stockholm;
            } else if (layout_ != layout::stockholm && is_clustal_heading(line)) {
                end_alignment();
                layout_ = layout::clustal;
            } else if (line.starts_with("//") || (layout_ == layout::fasta && is_colabfold_heading(line))) {
                end_alignment();
            } else if (line.empty()) {
                ++block_;
            } else if (layout_ == layout::fasta) {
                take_fasta_line(line);
            } else if (line.find_first_not_of("*:. \t") != std::string_view::npos) {
                // What is left out is Clustal's line of conserved columns.
                take_named_line(line);
            }
        }
        require_closed();
        end_alignment();
    }

private:
    bool read_line() {
        line_.clear();
        while (lines_.advance()) {
            line_ += lines_.text();
            if (line_.size() > options_.longest) {
                throw error(place(lines_.line_number()),
                            fmt::format("the line is longer than the limit of {} residues", options_.longest));
            }
            if (lines_.ends_line()) {
                return true;
            }
        }
        return !line_.empty();
    }

    void take_fasta_line(std::string_view line) {
        if (line.starts_with('>')) {
            const std::string_view trimmed = line.substr(0, line.find_last_not_of(" \t") + 1);
            if (trimmed.ends_with(a3m_query_mark)) {
                end_alignment();
                line = trimmed.substr(0, trimmed.size() - a3m_query_mark.size());
            }
            std::string header = plain_header(line.substr(1));
            in_annotation_ = is_annotation(header);
            if (!in_annotation_) {
                rows_.push_back({std::move(header), lines_.line_number()});
            }
        } else if (line.starts_with('#') || line.starts_with(';') || in_annotation_) {
            return;
        } else if (rows_.empty()) {
            const std::string objection = objection_to_format(line);
            throw error(
                place(lines_.line_number()),
                objection.empty() ? "an alignment must be A3M, aligned FASTA, Stockholm or Clustal" : objection);
        } else {
            extend(rows_.back(), line);
        }
    }

    /// A sequence may come in several blocks, each time after its name.
    void take_named_line(std::string_view line) {
        const std::string_view name = take_word(line);
        if (name == "#=GF") {
            if (const std::string_view tag = take_word(line); tag == "ID") {
                family_ = line;
            } else if (tag == "AC" || tag == "DE") {
                title_.append(" ").append(line);
            }
        } else if (name == "#=GC" && take_word(line) == "RF") {
            std::ranges::replace_copy_if(
                take_word(line), std::back_inserter(marks_), [](char mark) { return mark == '~' || mark == '_'; }, '-');
        } else if (!name.starts_with('#')) {
            const auto [known, is_new] = row_named_.try_emplace(std::string(name), rows_.size());
            if (is_new) {
                rows_.push_back({known->first, 0});
            }
            written_row& row = rows_[known->second];
            // Where blank lines have been lost, the first name shows that a block starts.
            block_ += !is_new && known->second == 0 && rows_.size() > 1 && row.block == block_ ? 1 : 0;
            if (std::exchange(row.block, block_) == block_ && !is_new) {
                row.line = lines_.line_number();
                refuse(row, "another row of this block has that name; give each its own");
            }
            extend(row, line);
        }
    }

    void extend(written_row& row, std::string_view text) const {
        row.line = lines_.line_number();
        const std::string plain = plain_text(text);
        for (const char& symbol : plain) {
            if (is_residue(symbol) || symbol == '-' || symbol == '.') {
                row.symbols += symbol;
            } else if (symbol == '~' || symbol == '_') {
                row.symbols += '-';
            } else if (symbol != ' ' && (symbol < '0' || symbol > '9')) {
                refuse(row, describe_character(&symbol) + " is neither a residue nor a gap");
            }
        }
        if (row.symbols.size() > options_.longest) {
            refuse(row, fmt::format("it is longer than the limit of {} residues", options_.longest));
        }
    }

    void require_closed() const {
        if (layout_ == layout::stockholm) {
            throw error(place(lines_.line_number()), "a Stockholm alignment ends without //, so it may be cut short");
        }
    }

    void end_alignment() {
        if (!rows_.empty()) {
            square_rows();
            take_(stacked());
        } else if (layout_ != layout::fasta) {
            options_.warn(place(lines_.line_number()) + ": an alignment has no sequences and is skipped");
        }
        rows_.clear();
        row_named_.clear();
        family_.clear();
        title_.clear();
        marks_.clear();
        layout_ = layout::fasta;
        in_annotation_ = false;
    }

    /// Rows of one length are aligned as they stand. Others must be so without A3M's insertions.
    void square_rows() {
        const auto find_ragged = [this](auto width_of) {
            const std::size_t width = width_of(rows_.front());
            return std::ranges::find_if(rows_, [&](const written_row& row) { return width_of(row) != width; });
        };
        const auto as_written = [](const written_row& row) { return row.symbols.size(); };
        const auto as_a3m = [](const written_row& row) {
            return row.symbols.size() - std::ranges::count_if(row.symbols, is_inserted);
        };
        const auto refuse_ragged = [&](auto width_of) {
            const written_row& row = *find_ragged(width_of);
            refuse(row, fmt::format("the alignment is ragged: this row has {} columns, and the first has {}",
                                    width_of(row), width_of(rows_.front())));
        };
        if (find_ragged(as_written) == rows_.end()) {
            return;
        }
        // The reading that holds for longer is the one that was meant.
        if (layout_ != layout::fasta || as_a3m(rows_.front()) == 0 || find_ragged(as_written) > find_ragged(as_a3m)) {
            refuse_ragged(as_written);
        }
        if (find_ragged(as_a3m) != rows_.end()) {
            refuse_ragged(as_a3m);
        }
        // The query keeps all its letters, and the others have gaps beside those that it inserts.
        const std::string& query = rows_.front().symbols;
        for (written_row& row : std::span(rows_).subspan(1)) {
            std::erase_if(row.symbols, is_inserted);
            std::string widened(query.size(), '-');
            for (std::size_t column = 0, used = 0; column < query.size(); ++column) {
                widened[column] = is_inserted(query[column]) ? '-' : row.symbols[used++];
            }
            row.symbols = std::move(widened);
        }
    }

    /// Returns whether that differs from the first row, which then follows it.
    bool put_consensus_first() {
        // Marks for only some of the blocks say nothing about the family.
        if (marks_.size() != rows_.front().symbols.size()) {
            marks_.clear();
        }
        std::vector<std::string_view> all(rows_.size());
        std::ranges::transform(rows_, all.begin(),
                               [](const written_row& row) { return std::string_view(row.symbols); });
        written_row made = rows_.front();
        made.symbols = consensus_of(all, marks_);
        if (std::ranges::none_of(made.symbols, is_residue) ||
            std::ranges::equal(made.symbols, all.front(), {}, is_residue, is_residue)) {
            return false;
        }
        rows_.insert(rows_.begin(), std::move(made));
        return true;
    }

    [[nodiscard]] stacked_alignment stacked() {
        const bool is_consensus = layout_ == layout::stockholm && put_consensus_first();
        const written_row& first = rows_.front();
        if (layout_ != layout::stockholm) {
            warn_if_query_is_a_fragment();
        }
        stacked_alignment made{.header = plain_header((family_.empty() ? first.header : family_) + title_),
                               .query = on_columns_of(first, first),
                               .is_consensus = is_consensus};
        if (made.query.empty()) {
            refuse(first, "it has no residues, and an alignment's first sequence is its query");
        }
        for (written_row& row : std::span(rows_).subspan(1)) {
            made.rows.push_back(on_columns_of(first, std::exchange(row, {})));
        }
        return made;
    }

    static std::string on_columns_of(const written_row& query, const written_row& row) {
        std::string letters;
        for (std::size_t column = 0; column < query.symbols.size(); ++column) {
            if (is_residue(query.symbols[column])) {
                letters += is_residue(row.symbols[column]) ? upper(row.symbols[column]) : stacked_alignment::gap;
            }
        }
        return letters;
    }

    void warn_if_query_is_a_fragment() const {
        const written_row& first = rows_.front();
        std::vector<std::size_t> filled(first.symbols.size());
        for (const written_row& row : rows_) {
            for (std::size_t column = 0; column < filled.size(); ++column) {
                filled[column] += is_residue(row.symbols[column]) ? 1 : 0;
            }
        }
        std::size_t common = 0;
        std::size_t lacking = 0;
        for (std::size_t column = 0; column < filled.size(); ++column) {
            common += 2 * filled[column] > rows_.size() ? 1 : 0;
            lacking += 2 * filled[column] > rows_.size() && !is_residue(first.symbols[column]) ? 1 : 0;
        }
        if (3 * lacking > common && lacking < common) {
            options_.warn(
                fmt::format("{}: record '{}' is the query, and lacks {} of the {} columns that most rows fill; put a "
                            "whole sequence first",
                            place(first.line), printable(id_of(first.header)), lacking, common));
        }
    }

    [[nodiscard]] std::string place(std::uint64_t line) const { return fmt::format("{}:{}", file_.name(), line); }

    [[noreturn]] void refuse(const written_row& row, std::string_view cause) const {
        throw error(place(row.line), fmt::format("record '{}': {}", printable(id_of(row.header)), cause));
    }

    input_file file_;
    line_reader lines_{file_};
    const reader_options& options_;
    const std::function<void(stacked_alignment)>& take_;
    std::string line_;

    // These are of the alignment that is being read.
    std::vector<written_row> rows_;
    bool in_annotation_ = false;
    layout layout_ = layout::fasta;
    std::size_t block_ = 0;
    std::unordered_map<std::string, std::size_t> row_named_;
    std::string family_;
    std::string title_;
    std::string marks_;  ///< of Stockholm's line RF, which tells the family's columns
};

}  // namespace

void read_alignments(const std::string& path, const reader_options& options,
                     const std::function<void(stacked_alignment)>& take) {
    alignment_parser(path, options, take).run();
}

}  // namespace swsearch::io
