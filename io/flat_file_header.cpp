#include "io/flat_file_header.hpp"

#include <vector>

#include "io/text.hpp"

namespace swsearch::io {

bool flat_file_header::starts_record(std::string_view line) {
    return line.starts_with("LOCUS  ") || line.starts_with("ID   ");
}

bool flat_file_header::read(std::string_view line) {
    const bool continues = line.starts_with(' ');
    if (line.empty() || (continues && !in_description_) || line.starts_with("FT ")) {
        return true;
    }
    const std::vector<std::string> words = split_words(line);
    const std::string key = continues || words.empty() ? "" : words.front();
    const auto value = [&](std::size_t index) {
        return index < words.size() ? words[index].substr(0, words[index].find(';')) : "";
    };

    in_description_ = continues || key == "DEFINITION" || key == "DE";
    if (in_description_) {
        for (std::size_t i = continues ? 0 : 1; i < words.size(); ++i) {
            description_.append(" ").append(words[i]);
        }
    } else if (starts_record(line)) {
        ++records_;
        id_ = value(2) == "SV" ? value(1) + '.' + value(3) : value(1);
    } else if ((key == "VERSION" || key == "SV") && value(1).find('.') != std::string::npos) {
        id_ = value(1);
    }
    return key != "ORIGIN" && key != "SQ" && key != "//";
}

}  // namespace swsearch::io
