#include "app/blast_spellings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/text.hpp"
#include "search/options/option_table.hpp"

namespace swsearch::app {
namespace {

/// Ours with an attached number, such as -k10, are not.
bool is_long_name_with_one_dash(const std::string& word) {
    const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    return word.size() > 2 && word[0] == '-' && is_letter(word[1]) && is_letter(word[2]) &&
           word.find('.') == std::string::npos;
}

bool is_among(std::string_view name, std::string_view names) {
    return std::ranges::count(io::split_words(names), name) > 0;
}

/// Ours for one of BLAST+'s names, without its dashes; empty if there is none.
std::string_view our_name(std::string_view name, bool as_blast) {
    for (const option& row : all_options()) {
        if (row.blast == name && (as_blast || row.scope != option_scope::blast_commands)) {
            return row.name();
        }
    }
    return name == "subject" ? "db" : is_among(name, "in help version") ? name : "";
}

/// They only tune how BLAST+ looks for alignments.
constexpr std::string_view heuristic_flags = "no_greedy use_sw_tback";
constexpr std::string_view heuristic_options =
    "threshold window_size xdrop_ungap xdrop_gap off_diagonal_range template_type template_length "
    "soft_masking use_index index_name mt_mode gap_trigger";

}  // namespace

std::vector<std::string> respell_blast_options(const std::vector<std::string>& words, bool as_blast) {
    // What swsearch does not do, with the values that turn it off.
    const std::map<std::string, std::string> only_off{{"seg", "no"},
                                                      {"dust", "no"},
                                                      {"comp_based_stats", "0 F f"},
                                                      {"sum_stats", "false f F no 0"},
                                                      {"max_intron_length", "0"},
                                                      {"pseudocount", "0"},
                                                      {"msa_master_idx", "1"}};

    std::vector<std::string> ours;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!is_long_name_with_one_dash(*word)) {
            ours.push_back(*word);
            continue;
        }
        const std::size_t equals = std::min(word->find('='), word->size());
        const std::string name = word->substr(1, equals - 1);
        const std::string attached = word->substr(equals);
        const auto take_value = [&] {
            return !attached.empty() ? attached.substr(1) : word + 1 != words.end() ? *++word : "";
        };
        if (const std::string_view own = our_name(name, as_blast); !own.empty()) {
            ours.push_back(fmt::format("--{}{}", own, attached));
        } else if (only_off.contains(name)) {
            if (!is_among(take_value(), only_off.at(name))) {
                throw usage_error(fmt::format("swsearch takes -{0} only as -{0} {1}", name,
                                              io::split_words(only_off.at(name)).front()));
            }
            if (name == "comp_based_stats" || name == "dust") {
                ours.emplace_back("--no-composition");
            }
        } else if (as_blast && is_among(name, heuristic_options)) {
            if (const std::string value = take_value(); value.empty() || is_long_name_with_one_dash(value)) {
                throw usage_error(fmt::format("-{} needs a value", name));
            }
        } else if (!as_blast || !is_among(name, heuristic_flags)) {
            throw usage_error(fmt::format("swsearch does not have the option -{}", name));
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
