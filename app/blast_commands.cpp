#include "app/blast_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/option_values.hpp"

namespace swsearch::app {
namespace {

struct blast_task {
    std::string_view name;
    std::string_view mode;
    std::string_view matrix{}, reward{}, penalty{};
    std::string_view gap_open{}, gap_extend{};
    std::string_view word_size{};  ///< only where it changes the answer
};

constexpr auto blast_tasks = std::to_array<blast_task>({
    {"blastp", "blastp"},
    {"blastp-fast", "blastp"},
    {"blastp-short", "blastp", "PAM30"},
    {"blastx", "blastx"},
    {"blastx-fast", "blastx"},
    {"tblastn", "tblastn"},
    {"tblastn-fast", "tblastn"},
    {"blastn", "blastn"},
    {"dc-megablast", "blastn"},
    {"blastn-short", "blastn", "", "1", "-3"},
    {"megablast", "blastn", "", "1", "-2", "0", "0", "28"},
});

void fill_in(std::string& word, std::string_view usual) {
    if (word.empty()) {
        word = usual;
    }
}

void apply_task(search_words& words) {
    std::vector<std::string_view> names;
    for (const blast_task& task : blast_tasks) {
        if (!words.mode.empty() && words.mode != task.mode) {
            continue;
        }
        names.push_back(task.name);
        if (task.name != words.task) {
            continue;
        }
        words.mode = task.mode;
        if (words.matrix.empty()) {
            fill_in(words.matrix, task.matrix);
            fill_in(words.reward, task.reward);
            fill_in(words.penalty, task.penalty);
            fill_in(words.gap_open, task.gap_open);
            fill_in(words.gap_extend, task.gap_extend);
        }
        fill_in(words.word_size, task.word_size);
        if (task.word_size.empty()) {
            words.word_size.clear();
        }
        return;
    }
    throw usage_error(fmt::format("--task: '{}' is not one of {}", words.task, fmt::join(names, ", ")));
}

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

std::optional<io::search_mode> blast_program_named(std::string_view name) {
    using enum io::search_mode;
    for (const io::search_mode mode : {blastp, blastn, blastx, tblastn}) {
        if (name == io::name_of(mode)) {
            return mode;
        }
    }
    return std::nullopt;
}

search_words blast_defaults(io::search_mode program) {
    search_words words;
    words.blast_program = program;
    words.mode = io::name_of(program);
    words.task = program == io::search_mode::blastn ? "megablast" : words.mode;
    words.format = "0";
    words.max_alignments = "all";
    words.rank = "evalue";
    return words;
}

std::string blast_version(io::search_mode program) {
    const std::string_view version = io::blast_interface_version;
    return fmt::format("{}: {}\n Package: blast {}, build swsearch " SWSEARCH_VERSION, io::name_of(program), version,
                       version.substr(0, version.find('+')));
}

std::string blast_description(io::search_mode program) {
    return fmt::format("DESCRIPTION\n   swsearch " SWSEARCH_VERSION ", an exact search with the interface of {} {}\n",
                       io::name_of(program), io::blast_interface_version);
}

io::report_style apply_blast_habits(search_words& words) {
    if (!words.task.empty()) {
        apply_task(words);
    }
    if (!words.blast_program) {
        return {};
    }
    if (words.queries.empty()) {
        words.queries = {"-"};
    }
    words.quiet = true;
    words.composition = wants_composition(words) || words.composition;
    return settle_counts(words);
}

}  // namespace swsearch::app
