#include "app/blast_commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "search/options/option_values.hpp"
#include "search/options/tasks.hpp"
#include "search/usage_error.hpp"

namespace swsearch::app {
namespace {

/// SEG and DUST take yes, no, or their three parameters.
bool is_filter_on(std::string_view option, const std::string& value, bool usual) {
    if (value != "yes" && value != "no" && value.find_first_not_of("0123456789. ") != std::string::npos) {
        throw usage_error(fmt::format("{}: '{}' is not yes, no, or three numbers", option, value));
    }
    return value.empty() ? usual : value != "no";
}

bool wants_composition(const search_words& words) {
    const std::string method = words.composition_method.empty() ? "D" : words.composition_method;
    if (std::string_view("0Ff123TtDd").find(method.front()) == std::string_view::npos) {
        throw usage_error(fmt::format("-comp_based_stats: '{}' is not 0, 1, 2, 3, F, T or D", method));
    }
    const bool adjusts = std::string_view("0Ff").find(method.front()) == std::string_view::npos;
    return is_filter_on("-seg", words.seg, false) || (adjusts && is_filter_on("-dust", words.dust, true));
}

/// Format 0 lists more targets than it aligns. In other formats the number of alignments is the limit on hits.
io::report_style settle_counts(search_words& words) {
    io::report_style style{.as_blast = true};
    const bool is_pairwise = words.format == "0";
    if (words.descriptions.empty() && words.alignments.empty() && !(is_pairwise && words.max_hits.empty())) {
        return style;
    }
    if (!words.max_hits.empty()) {
        throw usage_error("-max_target_seqs does not go with -num_descriptions or -num_alignments");
    }
    fill_in(words.descriptions, "500");
    fill_in(words.alignments, is_pairwise ? "250" : "500");
    style.alignments = parse_integer("-num_alignments", words.alignments, {is_pairwise ? 0 : 1});
    style.descriptions = is_pairwise ? parse_integer("-num_descriptions", words.descriptions, {0}) : style.alignments;
    words.max_hits = std::to_string(std::max({std::size_t{1}, style.descriptions, style.alignments}));
    return style;
}

}  // namespace

bool is_blast_program(std::string_view name) {
    return name == "blastp" || name == "blastn" || name == "blastx" || name == "tblastn" || name == "psiblast";
}

search_words blast_defaults(std::string_view program) {
    search_words words;
    words.blast_program = program;
    words.mode = program == "psiblast" ? "blastp" : program;
    words.task = program == "blastn" ? "megablast" : words.mode;
    words.format = "0";
    return words;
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

io::report_style apply_blast_habits(search_words& words) {
    apply_task(words);
    if (!words.is_blast()) {
        return {};
    }
    if (words.queries.empty() && words.profiles.empty()) {
        words.queries = {"-"};
    }
    // BLAST+ takes 0 for as many rounds as convergence needs.
    if (words.iterations == "0") {
        words.iterations = std::to_string(allowed::rounds.most);
    }
    words.quiet = true;
    if (!wants_composition(words)) {
        words.composition = words.composition.value_or(false);
    }
    return settle_counts(words);
}

}  // namespace swsearch::app
