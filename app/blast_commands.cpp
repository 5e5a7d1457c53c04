#include "app/blast_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/error.hpp"
#include "io/report/columns.hpp"
#include "io/residues.hpp"
#include "search/options/option_table.hpp"

namespace swsearch::app {
namespace {

/// SEG and DUST take yes, no, or their three parameters.
bool is_filter_on(std::string_view option, const std::string& value, bool usual) {
    if (value != "yes" && value != "no" && value.find_first_not_of("0123456789. ") != std::string::npos) {
        throw usage_error(fmt::format("{}: '{}' is not yes, no, or three numbers", option, value));
    }
    return value.empty() ? usual : value != "no";
}

/// Where the tasks of BLAST+ 2.17 differ, apart from their scoring.
struct task_habits {
    std::string_view task;
    double evalue = hit_limits::default_evalue;
    bool has_dust = true;
    bool has_seg = false;
};

task_habits habits_of(std::string_view task) {
    constexpr auto unusual = std::to_array<task_habits>({{.task = "blastn-short", .evalue = 1000, .has_dust = false},
                                                         {.task = "blastp-short", .evalue = 20'000},
                                                         {.task = "blastx", .has_seg = true},
                                                         {.task = "blastx-fast", .has_seg = true},
                                                         {.task = "tblastn", .has_seg = true},
                                                         {.task = "tblastn-fast", .has_seg = true}});
    const auto* found = std::ranges::find(unusual, task, &task_habits::task);
    return found == unusual.end() ? task_habits{task} : *found;
}

bool wants_composition(const blast_choice& words, const task_habits& habits) {
    const std::string method = words.composition_method.empty() ? "D" : words.composition_method;
    if (std::string_view("0Ff123TtDd").find(method.front()) == std::string_view::npos) {
        throw usage_error(fmt::format("-comp_based_stats: '{}' is not 0, 1, 2, 3, F, T or D", method));
    }
    const bool adjusts = std::string_view("0Ff").find(method.front()) == std::string_view::npos;
    return is_filter_on("-seg", words.seg, habits.has_seg) ||
           (adjusts && is_filter_on("-dust", words.dust, habits.has_dust));
}

/// Format 0 lists more targets than it aligns. In other formats the number of alignments is the limit on hits.
io::report_style settle_counts(request& chosen) {
    io::report_style style{
        .as_blast = true, .line_length = chosen.blast.line_length, .shows_gis = chosen.blast.shows_gis};
    const blast_choice& counts = chosen.blast;
    const bool is_pairwise = chosen.command.format == "0";
    const bool limits_hits = chosen.given.contains("max-target-seqs");
    if (!counts.descriptions && !counts.alignments && (!is_pairwise || limits_hits)) {
        return style;
    }
    if (limits_hits) {
        throw usage_error("-max_target_seqs does not go with -num_descriptions or -num_alignments");
    }
    style.alignments = counts.alignments.value_or(is_pairwise ? 250 : 500);
    whole_value("-num_alignments", static_cast<std::int64_t>(style.alignments), {is_pairwise ? 0 : 1});
    style.descriptions = is_pairwise ? counts.descriptions.value_or(500) : style.alignments;
    chosen.search.limits.max_hits = std::max({std::size_t{1}, style.descriptions, style.alignments});
    return style;
}

/// Ours with an attached number, such as -k10, are not.
bool is_long_name_with_one_dash(const std::string& word) {
    const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    return word.size() > 2 && word[0] == '-' && is_letter(word[1]) && is_letter(word[2]) &&
           word.find('.') >= word.find('=');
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
    "use_index index_name mt_mode gap_trigger db_soft_mask filtering_db window_masker_db window_masker_taxid";

/// BLAST+ passes over the columns that it does not know.
void drop_unknown_columns(request& chosen, std::vector<std::string>& warnings) {
    const std::vector<std::string> words = io::split_words(chosen.command.format);
    if (words.size() < 2 || !is_among(words.front(), "6 7 10 20")) {
        return;
    }
    chosen.command.format = words.front();
    for (const std::string& word : std::span(words).subspan(1)) {
        if (word == "std" || word.starts_with("delim=") ||
            std::ranges::count(io::all_columns(), word, &io::column::name) > 0) {
            chosen.command.format += ' ' + word;
        } else {
            warnings.push_back(fmt::format("-outfmt: there is no column '{}', so it is left out", word));
        }
    }
}

void refuse_conflicts(const request& chosen) {
    const auto refuse = [](bool is_conflict, const std::string& message) {
        if (is_conflict) {
            throw usage_error(message);
        }
    };
    const blast_choice& words = chosen.blast;
    const hit_limits& limits = chosen.search.limits;
    refuse(words.subject_part && words.subjects.empty(), "-subject_loc needs -subject");
    refuse(words.query_part && !chosen.command.profiles.empty(), "-query_loc does not go with -in_msa");
    refuse(words.query_part && is_among(chosen.command.format, "sam bam a3m"),
           "-query_loc does not go with this -outfmt, which holds whole queries");
    refuse(limits.culling_limit > 0 && (limits.best_hit_overhang || limits.best_hit_edge),
           "-culling_limit does not go with -best_hit_overhang or -best_hit_score_edge");
    refuse(!words.profile_tables.empty() && words.program != "psiblast", "-out_ascii_pssm is for psiblast");
    refuse(!words.profile_tables.empty() && !chosen.command.checkpoint.empty(),
           "-out_ascii_pssm does not go with --checkpoint, which saves no alignments");
}

}  // namespace

bool is_blast_program(std::string_view name) {
    return name == "blastp" || name == "blastn" || name == "blastx" || name == "tblastn" || name == "psiblast";
}

request blast_defaults(std::string_view program) {
    request chosen;
    const std::string mode(program == "psiblast" ? "blastp" : program);
    chosen.blast.program = program;
    option_named("mode")->set(chosen, mode);
    chosen.search.scoring.task = program == "blastn" ? "megablast" : mode;
    chosen.search.limits.as_blast = true;
    chosen.search.iteration.as_psiblast = program == "psiblast";
    chosen.command.format = "0";
    return chosen;
}

std::string blast_version(std::string_view program) {
    const std::string_view version = io::blast_interface_version;
    return fmt::format("{}: {}\n Package: blast {}, build swsearch " SWSEARCH_VERSION, program, version,
                       version.substr(0, version.find('+')));
}

std::string blast_description(std::string_view program) {
    return fmt::format("DESCRIPTION\n   swsearch " SWSEARCH_VERSION ", an exact search with the interface of {} {}\n",
                       program, io::blast_interface_version);
}

std::string blast_spellings() {
    std::string text = "BLAST+'s spellings work too:";
    for (const option& row : all_options()) {
        text += row.blast.empty() ? "" : fmt::format("\n -{:<24}--{}", row.blast, row.name());
    }
    text += "\n\nThese only tune its heuristics, and change nothing:";
    for (const std::string& name : io::split_words(fmt::format("{} {}", heuristic_options, heuristic_flags))) {
        text += "\n -" + name;
    }
    return text;
}

io::report_style apply_blast_habits(request& chosen, std::vector<std::string>& warnings) {
    if (!chosen.is_blast()) {
        return {};
    }
    if (chosen.command.queries.empty() && chosen.command.profiles.empty()) {
        chosen.command.queries = {"-"};
    }
    refuse_conflicts(chosen);
    chosen.database.prefers_blast = chosen.blast.subjects.empty();
    if (!chosen.blast.subjects.empty()) {
        chosen.database.edits = {.part = chosen.blast.subject_part, .parses_ids = chosen.blast.parses_ids};
    }
    // BLAST+ takes 0 for as many rounds as convergence needs.
    if (chosen.search.iteration.rounds == 0) {
        chosen.search.iteration.rounds = iteration_choice::most_rounds;
    }
    hit_limits& limits = chosen.search.limits;
    // BLAST+ adds a half to a coverage below 99 before it compares.
    if (limits.min_query_cover < 99.5) {
        limits.min_query_cover = std::max(0.0, limits.min_query_cover - 0.5);
    }
    const task_habits habits = habits_of(chosen.search.scoring.task);
    if (habits.evalue != hit_limits::default_evalue) {
        limits.max_evalue = limits.max_evalue.value_or(habits.evalue);
    }
    // A soft mask is a limit on alignments, and changes no score.
    bool& masks = chosen.search.scoring.mask_lower_case;
    const bool is_soft = masks && limits.soft_masking.value_or(chosen.blast.program == "blastn");
    limits.soft_masking = is_soft ? std::optional(true) : std::nullopt;
    masks = masks && !is_soft;
    drop_unknown_columns(chosen, warnings);
    if (!wants_composition(chosen.blast, habits)) {
        limits.composition = limits.composition.value_or(false);
    }
    const io::report_style style = settle_counts(chosen);
    // As in BLAST+, only the format for reading has a form for the web.
    if (chosen.blast.as_html && chosen.command.format == "0") {
        chosen.command.format = "html";
    }
    return style;
}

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

int blast_statuses::of_current_exception() const {
    try {
        throw;
    } catch (const usage_error&) {
        return bad_input;
    } catch (const io::error& failure) {
        return std::string_view(failure.what()).find(": cannot write") == std::string_view::npos ? of_reading
                                                                                                 : of_writing;
    } catch (const std::bad_alloc&) {
        return out_of_memory;
    } catch (const std::exception&) {
        return failed_search;
    }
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
