#include "search/plan/matrix_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "io/bytes/line_reader.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

class matrix_parser {
public:
    explicit matrix_parser(const std::string& path) : file_(path), lines_(file_) {}

    matrix_file parse() {
        while (lines_.advance()) {
            if (!lines_.ends_line()) {
                refuse("the line is too long for a matrix");
            }
            lines_.skip(lines_.text().starts_with(io::byte_order_mark) ? io::byte_order_mark.size() : 0);
            std::string line(lines_.text().substr(0, lines_.text().find('#')));
            // Spreadsheets save commas or semicolons.
            std::ranges::replace_if(line, [](char byte) { return byte == ',' || byte == ';'; }, ' ');
            const std::vector<std::string> words = io::split_words(line);
            if (labels_.empty()) {
                read_labels(words);
            } else if (!words.empty()) {
                read_row(words);
            }
        }
        return assemble();
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        throw io::error(fmt::format("{}:{}", file_.name(), lines_.line_number()), cause);
    }

    [[nodiscard]] char label(const std::string& word) const {
        if (word.size() != 1 || !io::is_residue(word.front())) {
            refuse(fmt::format("expected a letter or '*' as a label, but found '{}'", word.substr(0, 40)));
        }
        return io::upper(word.front());
    }

    void read_labels(const std::vector<std::string>& words) {
        for (const std::string& word : words) {
            if (has(label(word))) {
                refuse(fmt::format("there are two columns for '{}'", word));
            }
            labels_ += label(word);
        }
    }

    void read_row(const std::vector<std::string>& words) {
        const char letter = label(words.front());
        if (!has(letter) || rows_.contains(letter)) {
            refuse(fmt::format("the row for '{}' has no column, or is the second", letter));
        }
        if (words.size() != labels_.size() + 1) {
            refuse(
                fmt::format("the row for '{}' has {} scores for {} columns", letter, words.size() - 1, labels_.size()));
        }
        for (const std::string& word : std::span(words).subspan(1)) {
            // NumPy and spreadsheets write 4 as 4.0 or 4.000e+00.
            double score = 0;
            const auto [end, status] =
                std::from_chars(word.data() + (word.front() == '+' ? 1 : 0), word.data() + word.size(), score);
            if (status != std::errc{} || *end != '\0' || score != std::trunc(score) ||
                std::abs(score) > gap_costs::largest) {
                refuse(fmt::format("'{}' is not a whole number within ±{}", word.substr(0, 40), gap_costs::largest));
            }
            rows_[letter].push_back(static_cast<int>(score));
        }
    }

    [[nodiscard]] bool has(char letter) const { return labels_.find(letter) != std::string::npos; }

    matrix_file assemble() {
        if (labels_.empty()) {
            throw io::error(file_.name(), "there is no matrix in the file");
        }
        std::vector<int> scores;
        int lowest = 0;
        for (const char letter : labels_) {
            if (!rows_.contains(letter)) {
                throw io::error(file_.name(), fmt::format("the matrix has no row for '{}'", letter));
            }
            lowest = std::min(lowest, std::ranges::min(rows_[letter]));
        }
        const bool nucleotides = has('A') && has('C') && has('G') && (has('T') || has('U')) &&
                                 labels_.find_first_of("EFJLOPQZ") == std::string::npos;
        // Letters that the file lacks score as this, and if it lacks that too, as its lowest score.
        const char unknown = nucleotides && has('N') ? 'N' : 'X';
        const std::string all = has(unknown) ? labels_ : labels_ + unknown;
        for (const char letter : all) {
            rows_[letter].resize(all.size(), lowest);
            scores.insert(scores.end(), rows_[letter].begin(), rows_[letter].end());
        }
        substitution_matrix matrix(all, scores, unknown);
        if (!has('U')) {
            matrix.alias('U', nucleotides ? 'T' : 'C');
        } else if (nucleotides && !has('T')) {
            matrix.alias('T', 'U');
        }
        return {.matrix = matrix, .is_for_nucleotides = nucleotides};
    }

    io::input_file file_;
    io::line_reader lines_;
    std::string labels_;
    std::map<char, std::vector<int>> rows_;
};

}  // namespace

matrix_file read_matrix_file(const std::string& path) {
    return matrix_parser(path).parse();
}

}  // namespace swsearch
