#include "io/text/flat_file_header.hpp"

#include <vector>

#include "io/residues.hpp"
#include "io/text/lookalikes.hpp"

namespace swsearch::io {
namespace {

/// Editors of plasmids and forms for submission fill the field with ".", "unknown", "XXX" or the like.
bool is_accession(std::string_view word) {
    const std::string stem = upper_case(word.substr(0, word.find('.')));
    return !is_placeholder(stem) && stem.find_first_not_of("X0-?") != std::string::npos;
}

/// The word without the semicolon that ends a field, or nothing if the line is too short.
std::string value_at(const std::vector<std::string>& words, std::size_t index) {
    return index < words.size() ? words[index].substr(0, words[index].find(';')) : "";
}

}  // namespace

bool flat_file_header::starts_record(std::string_view line) {
    return line.starts_with("LOCUS ") || line.starts_with("LOCUS\t") || line.starts_with("ID   ");
}

bool flat_file_header::starts_banner(std::string_view line) {
    return line.find("Genetic Sequence Data Bank") != std::string_view::npos;
}

bool flat_file_header::read(std::string_view line) {
    const bool continues = line.starts_with(' ');
    if (line.empty() || (continues && !in_description_) || line.starts_with("FT ")) {
        return true;
    }
    const std::vector<std::string> words = split_words(line);
    const std::string key = continues || words.empty() ? "" : words.front();
    const auto value = [&](std::size_t index) { return value_at(words, index); };

    in_description_ = continues || key == "DEFINITION" || key == "DE";
    if (in_description_) {
        for (std::size_t i = continues ? 0 : 1; i < words.size(); ++i) {
            description_.append(" ").append(words[i]);
        }
    } else if (starts_record(line)) {
        ++records_;
        name_ = value(1);
        length_ = value(3) == "bp" || value(3) == "aa" ? value(2) : "";
        if (value(2) == "SV" && is_accession(name_) && value(3).find_first_of("0123456789") == 0) {
            versioned_ = name_ + '.' + value(3);
        }
    } else if (key == "AC" && value(1) == "*") {
        // A submission to ENA names its entry so.
        name_ = value(2).substr(value(2).starts_with('_') ? 1 : 0);
    } else if ((key == "ACCESSION" || key == "AC") && accession_.empty() && is_accession(value(1))) {
        accession_ = value(1);
    } else if ((key == "VERSION" || key == "SV") && value(1).find('.') != std::string::npos && is_accession(value(1))) {
        versioned_ = value(1);
    }
    return key != "ORIGIN" && key != "SQ" && key != "//";
}

std::string flat_file_header::text() const {
    const std::string& id = !versioned_.empty() ? versioned_ : !accession_.empty() ? accession_ : name_;
    return (id.empty() ? "unnamed" : id) + description_;
}

}  // namespace swsearch::io
