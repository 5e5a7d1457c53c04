#include "io/text/record_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "io/text/lookalikes.hpp"

namespace swsearch::io {
namespace {

constexpr std::uint64_t most_skips_named = 5;

// NOLINTNEXTLINE(readability-implicit-bool-conversion)
constexpr auto needs_plain_header = [](auto bytes) { return (bytes >= 0x80) | (bytes == 1); };

std::string words_not_residues(std::string_view line) {
    return fmt::format("'{}' is words, not residues", printable(line));
}

}  // namespace

void record_builder::start_chunk(chunk_limits limits) {
    text_.reserve(std::min(limits.bytes, usual_bytes_ + usual_bytes_ / 8));
}

sequence_chunk record_builder::take_chunk() {
    usual_bytes_ = text_.size();
    const auto text = std::make_shared<const large_string>(std::exchange(text_, {}));
    const std::string_view all = *text;
    sequence_chunk chunk;
    chunk.storage.push_back(text);
    chunk.first_non_nucleotide = std::exchange(first_non_nucleotide_, {});
    non_nucleotide_line_ = 0;
    chunk.headers.reserve(ends_.size());
    chunk.residues.reserve(ends_.size());
    std::size_t start = 0;
    for (const auto& [header_end, end] : ends_) {
        chunk.add(all.substr(start, header_end - start), all.substr(header_end, end - header_end));
        start = end;
    }
    ends_.clear();
    return chunk;
}

void record_builder::start_record(origin source) {
    origin_ = source;
    header_line_ = line_written_ = lines_.line_number();
    header_start_ = header_end_ = text_.size();
    symbols_ = residues_written_ = 0;
    prose_.clear();
    as_written_.clear();
}

void record_builder::end_header() {
    const std::string_view written = std::string_view(text_).substr(header_start_);
    if (!written.empty() &&
        (is_space(written.front()) || is_space(written.back()) || !none_of_bytes(written, needs_plain_header))) {
        text_.replace(header_start_, written.size(), plain_header(written));
    }
    header_end_ = text_.size();
}

bool record_builder::add_if_tidy(std::string_view text) {
    if (!all_residues(text) || !prose_.empty()) [[unlikely]] {
        return false;
    }
    text_ += text;
    symbols_ += text.size();
    check_added(text_.size() - text.size());
    return true;
}

// Most lines of FASTA go this way: with no search for their ends, and one check and one copy for many.
void record_builder::add_similar_lines() {
    constexpr std::size_t widest = 96;
    std::array<char, 16 * widest> joined;
    const std::size_t width = lines_.text().size();
    if (width == 0 || width > widest || !prose_.empty() || !as_written_.empty()) {
        return;
    }
    std::size_t count = 0;
    for (std::string_view rest = lines_.ahead();
         rest.size() > widest && rest[width] == '\n' && rest.front() != '>' && count * width + widest <= joined.size();
         rest.remove_prefix(width + 1)) {
        std::memcpy(&joined[count++ * width], rest.data(), widest);
    }
    // Whatever needs a line's number is left for a closer look.
    const std::string_view letters(joined.data(), count * width);
    if (count > 0 && all_residues(letters) && (non_nucleotide_line_ != 0 || all_nucleotides(letters)) &&
        residues().size() + letters.size() <= options_.longest) {
        text_ += letters;
        symbols_ += letters.size();
        lines_.pass_similar_lines(count);
    }
}

void record_builder::add_untidy(std::string_view text) {
    if (!prose_.empty()) {
        refuse_at(prose_line_, words_not_residues(prose_));
    }
    const std::size_t start = text_.size();
    const std::string plain = plain_text(text);
    origin_ == origin::person ? add_typed(without_end_marks(plain)) : add_symbols(plain);
    check_added(start);
}

inline void record_builder::check_added(std::size_t start) {
    // Whether the file should be nucleotides is decided later, when this line's number would be gone.
    if (non_nucleotide_line_ == 0 && !all_nucleotides(std::string_view(text_).substr(start))) {
        non_nucleotide_line_ = lines_.line_number();
    }
    if (text_.size() - header_end_ > options_.longest) [[unlikely]] {
        refuse(fmt::format("it is longer than the limit of {} residues", options_.longest));
    }
}

void record_builder::add_typed(std::string_view line) {
    const bool is_first = residues().empty();
    if ((is_first && is_placeholder(line)) || is_prose(line)) {
        // Words beside residues are no placeholder, and to skip the record would lose those.
        if (!is_first || has_run_of_residues(line)) {
            refuse(words_not_residues(line));
        }
        prose_ = line;
        prose_line_ = lines_.line_number();
        return;
    }
    if (residues().size() > longest_oligo) {
        add_symbols(line);
        return;
    }
    as_written_.append(residues().substr(residues_written_));
    as_written_.append(lines_.line_number() - std::exchange(line_written_, lines_.line_number()), '\n').append(line);
    add_symbols(line);
    residues_written_ = residues().size();
}

void record_builder::add_symbols(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        symbols_ += byte == ' ' ? 0 : 1;
        if (is_residue(byte)) {
            text_ += byte;
        } else if (byte == '-' || byte == '.') {
            if (!std::exchange(warned_of_gaps_, true)) {
                warn(lines_.line_number(), "'-' and '.' in sequences are dropped");
            }
        } else if (byte == ':' && !residues().empty() && at + 1 < text.size() && is_residue(text[at + 1])) {
            refuse("':' is not a residue; if it joins chains, split them into a record each");
        } else if (byte != ' ' && (byte < '0' || byte > '9')) {
            const std::string_view mark = bracketed_mark(text.substr(at));
            refuse(mark.empty() ? describe_character(text.substr(at)) + " is not a residue"
                                : fmt::format("'{}' is a mark, not residues; remove it", printable(mark)));
        }
    }
}

void record_builder::end_record() {
    if (origin_ == origin::person && residues().size() <= longest_placeholder && as_written_.empty() &&
        is_placeholder(residues())) {
        prose_ = residues();
    }
    if (!prose_.empty()) {
        skip_record(fmt::format("has '{}' in place of a sequence", printable(prose_)));
        return;
    }
    if (residues().empty()) {
        skip_record("has no residues");
        return;
    }
    if (origin_ == origin::person) {
        check_for_marks();
    }
    if (first_non_nucleotide_.empty() && non_nucleotide_line_ != 0) {
        // PIR's description and final '*' have left the residues since they were noted.
        const auto* found = std::ranges::find_if_not(residues(), is_nucleotide);
        if (found == residues().end()) {
            non_nucleotide_line_ = 0;
        } else {
            first_non_nucleotide_ =
                fmt::format("{}: record '{}': '{}'", place(non_nucleotide_line_), record_id(), *found);
        }
    }
    ends_.emplace_back(header_end_, text_.size());
}

void record_builder::check_for_marks() {
    const std::string_view letters = residues();
    // A record of nothing but letters is looked at only if its ends are odd, so that plain FASTA stays fast.
    if (as_written_.empty() && (letters.size() < 3 || ((letters[0] >= 'a') == (letters[1] >= 'a') &&
                                                       letters[1] != '*' && letters[letters.size() - 2] != '*'))) {
        return;
    }
    if (is_three_letter_code(letters)) {
        refuse_at(header_line_, "its residues are in three-letter code; write one letter for each");
    }
    if (letters.size() > longest_oligo) {
        return;
    }
    if (as_written_.empty() || letters.size() > residues_written_) {
        as_written_.append("\n").append(letters.substr(std::min(residues_written_, letters.size())));
    }
    if (const std::string_view mark = find_oligo_mark(as_written_); !mark.empty()) {
        const std::string_view before = std::string_view(as_written_).substr(0, mark.data() - as_written_.data());
        refuse_at(header_line_ + std::ranges::count(before, '\n'),
                  fmt::format("'{}' is a mark, not residues; remove it", printable(mark)));
    }
}

void record_builder::skip_record(std::string_view reason) {
    if (++skipped_ <= most_skips_named) {
        warn(header_line_, fmt::format("record '{}' {} and is skipped", record_id(), reason));
    }
    if (first_non_nucleotide_.empty()) {
        non_nucleotide_line_ = 0;
    }
    text_.resize(header_start_);
}

void record_builder::end_file() {
    if (const std::uint64_t count = std::exchange(skipped_, 0); count > most_skips_named) {
        options_.warn(fmt::format("{}: in all, {} records without a sequence are skipped", name_, count));
    }
}

void record_builder::fold_case() {
    const auto letters = std::span(text_).subspan(header_end_);
    std::ranges::transform(letters, letters.begin(), upper);
}

void record_builder::convert_from_pir(std::size_t description_letters) {
    const std::string plain =
        plain_header(fmt::format("{} {}", header().substr(3), residues().substr(0, description_letters)));
    text_.replace(header_start_, header().size() + description_letters, plain);
    header_end_ = header_start_ + plain.size();
    text_.pop_back();
    as_written_.clear();
    residues_written_ = 0;
}

std::string record_builder::place(std::uint64_t line) const {
    return fmt::format("{}:{}", name_, line);
}

void record_builder::warn(std::uint64_t line, std::string_view message) const {
    options_.warn(fmt::format("{}: {}", place(line), message));
}

void record_builder::refuse_at(std::uint64_t line, std::string_view cause) const {
    throw error(place(line), fmt::format("record '{}': {}", record_id(), cause));
}

std::string record_builder::record_id() const {
    return printable(id_of(header()));
}

}  // namespace swsearch::io
