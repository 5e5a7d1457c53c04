// Each query, and then its hits stacked on its columns. Letters between two columns are in lower case.
#include <algorithm>

#include "io/report/report_text.hpp"
#include "io/residues.hpp"
#include "io/text/alignment_reader.hpp"

namespace swsearch::io {
namespace {

/// It has no tab, so that no header can pass for a marked one.
std::string a3m_header(std::string_view header) {
    std::string line = '>' + record_title(header);
    std::ranges::replace(line, '\t', ' ');
    return line;
}

/// A stop has no lower case, and programs that read A3M drop it, which would shift the columns.
char a3m_letter(char residue) {
    return residue == '*' ? 'X' : upper(residue);
}

class a3m final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override {
        return {.statistics = false, .query_columns = true, .distinct_rows = true};
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        return a3m_header(query.header).append(context.queries > 1 ? a3m_query_mark : "") + '\n' +
               a3m_row(query.letters) + '\n';
    }

    void append(std::string& out, const hit_row& hit) const override {
        out.append(a3m_header(hit.target.header)).append("\n").append(a3m_row(hit)).append("\n");
    }
};

}  // namespace

std::string a3m_row(std::string_view query) {
    std::string row(query);
    std::ranges::transform(row, row.begin(), a3m_letter);
    return row;
}

std::string a3m_row(const hit_row& hit) {
    std::string row(hit.query.start - 1, '-');
    for (std::size_t column = 0; column < hit.length(); ++column) {
        const char letter = a3m_letter(hit.target.aligned[column]);
        row += hit.operation(column) == 'D' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return row.append(hit.query.length - hit.query.end, '-');
}

std::unique_ptr<report_format> a3m_format() {
    return std::make_unique<a3m>();
}

}  // namespace swsearch::io
