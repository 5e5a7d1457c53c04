#include "app/blast_spellings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "search/usage_error.hpp"

namespace swsearch::app {
namespace {

/// Ours with an attached number, such as -k10, are not.
bool is_long_name_with_one_dash(const std::string& word) {
    const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    return word.size() > 2 && word[0] == '-' && is_letter(word[1]) && is_letter(word[2]) &&
           word.find('.') == std::string::npos;
}

}  // namespace

std::vector<std::string> respell_blast_options(const std::vector<std::string>& words) {
    const std::set<std::string> shared{
        "query",           "db",       "in",      "out",    "outfmt",        "matrix",     "gapopen",
        "gapextend",       "reward",   "penalty", "strand", "query_gencode", "db_gencode", "lcase_masking",
        "max_target_seqs", "max_hsps", "evalue",  "dbsize", "help",          "version"};
    const std::map<std::string, std::string> renamed{{"subject", "--db"},
                                                     {"num_threads", "--threads"},
                                                     {"perc_identity", "--min-identity"},
                                                     {"qcov_hsp_perc", "--min-query-cover"}};
    // Filters and adjustments that swsearch never applies, with the values that turn them off.
    const std::map<std::string, std::set<std::string>> only_off{
        {"seg", {"no"}}, {"dust", {"no"}}, {"comp_based_stats", {"0", "F", "f"}}};

    std::vector<std::string> ours;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!is_long_name_with_one_dash(*word)) {
            ours.push_back(*word);
            continue;
        }
        const std::size_t equals = std::min(word->find('='), word->size());
        std::string name = word->substr(1, equals - 1);
        if (shared.contains(name)) {
            std::ranges::replace(name, '_', '-');
            ours.push_back("--" + name + word->substr(equals));
        } else if (renamed.contains(name)) {
            ours.push_back(renamed.at(name) + word->substr(equals));
        } else if (!only_off.contains(name)) {
            throw usage_error(fmt::format("swsearch does not have the option -{}", name));
        } else if (word + 1 != words.end() && only_off.at(name).contains(word[1])) {
            ++word;
        } else {
            throw usage_error(fmt::format("swsearch takes -{0} only as -{0} {1}", name, *only_off.at(name).begin()));
        }
    }
    return ours;
}

std::vector<std::string> join_format_columns(const std::vector<std::string>& words) {
    std::vector<std::string> joined;
    for (const std::string& word : words) {
        const bool follows_format = (joined.size() > 1 && joined[joined.size() - 2] == "--outfmt") ||
                                    (!joined.empty() && joined.back().starts_with("--outfmt="));
        if (follows_format && !word.starts_with('-')) {
            joined.back() += ' ' + word;
        } else {
            joined.push_back(word);
        }
    }
    return joined;
}

}  // namespace swsearch::app
