#include "tests/support/generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "align_kernels/scoring/matrices.hpp"

namespace swsearch::test {

scoring_scheme blosum62() {
    return protein_scheme("BLOSUM62").value();
}

std::vector<profile> profiles_of(const scoring_scheme& scheme, const std::vector<std::string>& queries) {
    std::vector<profile> profiles;
    profiles.reserve(queries.size());
    for (const std::string& letters : queries) {
        profiles.emplace_back(scheme, letters);
    }
    return profiles;
}

std::vector<score_row> generator::rows_for(const profile& query) {
    const int most = query.range().highest / 2;
    std::vector<score_row> rows(query.size());
    for (std::size_t position = 0; position < rows.size(); ++position) {
        std::ranges::transform(query.row(position), rows[position].begin(),
                               [&](int score) { return std::max(-gap_costs::largest, score + between(-most, most)); });
    }
    return rows;
}

std::size_t generator::length(std::size_t most) {
    const double power = std::uniform_real_distribution(0.0, std::log(static_cast<double>(most) + 1))(random_);
    return std::min(most, static_cast<std::size_t>(std::exp(power)));
}

std::string generator::protein(std::size_t length) {
    return draw(length, "ARNDCQEGHILKMFPSTWYVBJZXUO*awux", 20);
}

std::string generator::dna(std::size_t length) {
    return draw(length, "ACGTRYKMSWBDHVNXUacgt", 4);
}

std::string generator::draw(std::size_t length, std::string_view letters, std::size_t common) {
    std::string sequence(length, ' ');
    for (char& letter : sequence) {
        letter = letters[random_() % (random_() % 16 == 0 ? letters.size() : common)];
    }
    return sequence;
}

std::string generator::bases(std::size_t length) {
    std::string made(length, 'A');
    std::ranges::generate(made, [this] { return "ACGT"[between(0, 3)]; });
    return made;
}

std::string generator::relative(std::string_view sequence) {
    const int rarity = between(4, 100);
    std::string changed = protein(length(30) - 1);
    for (std::size_t i = 0; i < sequence.size(); ++i) {
        const int event = between(0, 3 * rarity);
        if (event == 0) {
            i += length(40);
        } else if (event == 1) {
            changed += protein(length(40));
        } else {
            changed += event < 6 ? protein(1).front() : sequence[i];
        }
    }
    return changed + protein(length(30));
}

std::vector<std::string> generator::proteins(std::size_t count, std::size_t longest) {
    std::vector<std::string> all(count);
    std::ranges::generate(all, [&] { return protein(length(longest)); });
    return all;
}

std::vector<std::string> generator::targets(const std::vector<std::string>& queries, std::size_t count,
                                            std::size_t longest) {
    std::vector<std::string> all = proteins(count, longest);
    for (std::string& target : all) {
        if (between(0, 3) == 0) {
            target = relative(queries[random_() % queries.size()]);
        }
    }
    return all;
}

scoring_scheme generator::scheme() {
    const auto names = protein_matrix_names();
    scoring_scheme chosen = protein_scheme(names[random_() % names.size()]).value();
    const int kind = between(0, 5);
    if (kind == 0) {
        return blosum62();
    }
    int scale = 1;
    if (kind >= 3) {
        scale = std::array{1, 1, 4, 12, 90, 1500, 9000}[random_() % 7];
        const std::string_view labels = std::string_view("XARNDCQEGHILKMFPSTWYVBJZ*UO").substr(0, between(3, 27));
        const int mismatch = between(0, 4) == 0 ? -1000 * std::min(scale, 1000) : -4 * scale;
        std::vector<int> scores(labels.size() * labels.size());
        for (std::size_t i = 0; i < scores.size(); ++i) {
            scores[i] = i % (labels.size() + 1) == 0 ? between(scale, 9 * scale) : between(mismatch, scale);
        }
        chosen.matrix = substitution_matrix(labels, scores, 'X');
    }
    if (between(0, 9) == 0) {
        chosen.gaps = {.open = static_cast<int>(length(gap_costs::largest)),
                       .extend = static_cast<int>(length(gap_costs::largest))};
    } else if (kind != 1) {
        chosen.gaps = {.open = std::max(0, between(-3 * scale, 15 * scale)), .extend = between(1, 3 * scale)};
    }
    if (between(0, 2) == 0) {
        chosen.matrix.mask_lower_case();
    }
    return chosen;
}

}  // namespace swsearch::test
