#include "io/text/content_lines.hpp"

#include "io/error.hpp"
#include "io/text/foreign_formats.hpp"

namespace swsearch::io {

void content_lines::start() {
    while (next_of_any_kind() && !skip_to_content(true)) {
    }
}

/// GFF3 may end with the sequences as FASTA.
void content_lines::skip_features() {
    const std::string place = name_ + ':' + std::to_string(line_number());
    while (!text().starts_with('>')) {
        discard();
        if (!next_of_any_kind()) {
            throw error(
                place,
                "the file is GFF3 or GFF annotation without sequences; save the sequences as FASTA, in plain text");
        }
    }
}

bool content_lines::skip_to_content(bool is_first) {
    // MMseqs2 ends each alignment with a NUL. More of them are a sign of damage.
    if (text().starts_with('\0') && (text().size() == 1 || text()[1] == '>' || text()[1] == '#')) {
        skip(1);
    }
    skip(text().size() - unindented(text()).size());
    if (is_first && text().starts_with("##gff-version")) {
        skip_features();
        return true;
    }
    if (const std::string objection = is_first ? objection_to_format(text()) : ""; !objection.empty()) {
        throw error(name_ + ':' + std::to_string(line_number()), objection);
    }
    if (!text().empty() &&
        (mark() == ';' || mark() == '#' || (mark() == '!' && text().find(' ') != std::string_view::npos))) {
        saw_comment_ = true;
        discard();
        return false;
    }
    return !text().empty();
}

}  // namespace swsearch::io
