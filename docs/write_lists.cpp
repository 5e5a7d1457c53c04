// Writes the lists of options and columns into the manual, the man page, the completion and the Python package.
//
//     write_lists CHECKOUT [--check]
//
// In each file a list stands between a line with "BEGIN NAME" and one with "END NAME". With --check nothing is written,
// and the status is 1 if a list is out of date.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

#include "io/report/columns.hpp"
#include "search/options/option_table.hpp"

namespace {

using namespace swsearch;

std::string replaced(std::string text, std::string_view old, std::string_view by) {
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += by.size()) {
        text.replace(at, old.size(), by);
    }
    return text;
}

std::string spelled(const option& row) {
    return replaced(replaced(std::string(row.names), "!", ""), ",", ", ") + (row.type.value.empty() ? "" : " ") +
           row.type.value;
}

std::string options_in_manual() {
    std::string text = "| Option | Default | Meaning | In BLAST+ |\n|---|---|---|---|\n";
    for (const option& row : all_options()) {
        if (row.scope != option_scope::blast_commands) {
            text += fmt::format("| `{}` | {} | {} | {} |\n", replaced(spelled(row), "|", "\\|"), row.shown_default(),
                                row.help, row.blast.empty() ? "" : fmt::format("`-{}`", row.blast));
        }
    }
    return text;
}

std::string options_in_man_page() {
    std::string text;
    std::string_view section;
    for (const option& row : all_options()) {
        if (std::exchange(section, row.section) != row.section) {
            text += fmt::format(".SS {}\n", section);
        }
        const std::string usual = row.shown_default();
        text +=
            fmt::format(".IP \"\\fB{}\\fR\"\n{}.{}\n", spelled(row), row.help, usual.empty() ? "" : " [" + usual + "]");
    }
    return replaced(text, "-", "\\-");
}

std::string choices_in_completion() {
    std::string text;
    for (const option& row : all_options()) {
        if (!row.type.choices.empty()) {
            text += fmt::format("        --{}) choices=\"{}\" ;;\n", row.name(), fmt::join(row.type.choices, " "));
        }
    }
    return text;
}

std::string options_in_python() {
    std::string text;
    for (const option& row : all_options()) {
        if (row.scope <= option_scope::search) {
            text += fmt::format("    {}: {}\n", replaced(std::string(row.name()), "-", "_"), row.type.python);
        }
    }
    return text;
}

/// A column without help shares that of the one before it.
std::string columns_in_manual() {
    std::string text = "| Column | Meaning |\n|---|---|\n";
    const std::vector<io::column>& all = io::all_columns();
    for (auto first = all.begin(); first != all.end();) {
        const std::string_view help = first->help;
        text += fmt::format("| `{}`", first->name);
        for (++first; first != all.end() && first->help.empty(); ++first) {
            text += fmt::format(", `{}`", first->name);
        }
        text += fmt::format(" | {} |\n", help);
    }
    return text;
}

/// The standard ones come first.
std::string columns_in_python() {
    std::vector<std::string> names = io::standard_columns();
    for (const io::column& next : io::all_columns()) {
        if (std::ranges::count(names, next.name) == 0) {
            names.emplace_back(next.name);
        }
    }
    std::string text;
    for (const std::string& name : names) {
        text += fmt::format("    {}: {}\n", name, io::column_named(name).type.python);
    }
    return text;
}

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    const bool only_checks = arguments.size() > 1;
    int status = 0;
    const auto update = [&](const std::string& file, const std::string& name, const std::string& list) {
        const std::string path = arguments.at(0) + '/' + file;
        std::ifstream in(path);
        std::string text(std::istreambuf_iterator<char>(in), {});
        const std::size_t begin = text.find('\n', text.find("BEGIN " + name)) + 1;
        const std::size_t length = text.rfind('\n', text.find("END " + name)) + 1 - begin;
        if (text.substr(begin, length) == list) {
            return;
        }
        if (only_checks) {
            std::puts(
                fmt::format("The list of {} in {} is out of date; build the target `lists`.", name, file).c_str());
            status = 1;
        } else {
            std::ofstream(path) << text.replace(begin, length, list);
        }
    };
    update("docs/usage.md", "options", options_in_manual());
    update("docs/swsearch.1", "options", options_in_man_page());
    update("packaging/completion.bash", "choices", choices_in_completion());
    update("python/swsearch/_lists.py", "options", options_in_python());
    update("docs/formats.md", "columns", columns_in_manual());
    update("python/swsearch/_lists.py", "columns", columns_in_python());
    return status;
} catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 2;
}
