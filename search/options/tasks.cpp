#include "search/options/tasks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "search/options/option_values.hpp"
#include "search/usage_error.hpp"

namespace swsearch {
namespace {

/// Outside megablast a shorter -word_size only tunes BLAST+'s sensitivity, and one this long asks for close matches.
constexpr int least_asked_word = 16;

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

}  // namespace

void fill_in(std::string& word, std::string_view usual) {
    if (word.empty()) {
        word = usual;
    }
}

void apply_task(search_words& words) {
    if (words.task.empty()) {
        return;
    }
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
        const bool asks_for_words = task.mode == "blastn" && !words.word_size.empty() &&
                                    parse_integer("-word_size", words.word_size, {0}) >= least_asked_word;
        if (task.word_size.empty() && !asks_for_words) {
            words.word_size.clear();
        }
        return;
    }
    throw usage_error(fmt::format("--task: '{}' is not one of {}", words.task, fmt::join(names, ", ")));
}

}  // namespace swsearch
