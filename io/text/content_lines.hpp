#pragma once

#include <string_view>

#include "io/bytes/input_file.hpp"
#include "io/bytes/line_reader.hpp"
#include "io/characters.hpp"
#include "io/residues.hpp"

namespace swsearch::io {

/// The lines of a sequence file that are neither blank nor comments, without their indentation.
class content_lines : public line_reader {
public:
    explicit content_lines(input_file& file) : line_reader(file), name_(file.name()) {}

    /// Moves to the first, and throws io::error if it or a comment before it shows a format that is not read.
    void start();

    void next() {
        while (next_of_any_kind()) {
            if ((!text().empty() && (is_residue(mark()) || mark() == '>')) || skip_to_content(false)) [[likely]] {
                return;
            }
        }
    }

    /// Moves to the very next line, as it stands.
    bool next_of_any_kind() { return has_line_ = advance(); }

    /// Hands over each part of this line.
    template <class consumer>
    void consume(consumer take_part) {
        do {
            take_part(text());
        } while (!ends_line() && advance());
    }

    void discard() {
        consume([](std::string_view) {});
    }

    /// False at the end of the file.
    [[nodiscard]] bool has_line() const { return has_line_; }
    [[nodiscard]] char mark() const { return text().front(); }
    /// Whether the line is "//".
    [[nodiscard]] bool at_slashes() const { return text().starts_with("//") && unindented(text().substr(2)).empty(); }
    [[nodiscard]] bool saw_comment() const { return saw_comment_; }

private:
    /// False if the line has none.
    bool skip_to_content(bool is_first);
    void skip_features();

    const std::string& name_;
    bool has_line_ = false;
    bool saw_comment_ = false;
};

}  // namespace swsearch::io
