#include "io/report/report_format.hpp"

namespace swsearch::io {

bool hit_row::identical(std::size_t column) const {
    const auto plain = [this](char letter) { return mode == search_mode::blastn && letter == 'U' ? 'T' : letter; };
    return plain(query.aligned[column]) == plain(target.aligned[column]);
}

char hit_row::operation(std::size_t column) const {
    return target.aligned[column] == '-' ? 'I' : query.aligned[column] == '-' ? 'D' : 'M';
}

std::string hit_row::midline() const {
    std::string line(length(), ' ');
    for (std::size_t column = 0; column < length(); ++column) {
        if (mode == search_mode::blastn) {
            line[column] = identical(column) ? '|' : ' ';
        } else {
            line[column] = identical(column) ? query.aligned[column] : positive[column];
        }
    }
    return line;
}

hit_counts::hit_counts(const hit_row& hit) {
    char before = 'M';
    for (std::size_t column = 0; column < hit.length(); ++column) {
        const char operation = hit.operation(column);
        identities += hit.identical(column) ? 1 : 0;
        positives += hit.positive[column] == '+' ? 1 : 0;
        gaps += operation != 'M' ? 1 : 0;
        gap_runs += operation != 'M' && operation != before ? 1 : 0;
        before = operation;
    }
}

std::string cigar(const hit_row& hit, bool backwards) {
    const auto operation = [&](std::size_t i) { return hit.operation(backwards ? hit.length() - 1 - i : i); };
    std::string text;
    for (std::size_t i = 0; i < hit.length();) {
        const std::size_t start = i;
        while (i < hit.length() && operation(i) == operation(start)) {
            ++i;
        }
        text.append(std::to_string(i - start)).push_back(operation(start));
    }
    return text;
}

}  // namespace swsearch::io
