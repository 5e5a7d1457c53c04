// Where a search's result goes, in which format. The program and the API share it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/output_file.hpp"
#include "search/plan/queries.hpp"
#include "search/search.hpp"

namespace swsearch {

/// A folder that gets a file for each query's alignment. The search writes them all as one, which is then divided.
class a3m_folder {
public:
    /// None unless the format is A3M and the output a folder. One whose name ends in '/' is made if need be.
    [[nodiscard]] static std::optional<a3m_folder> of(const std::string& path, std::string_view format_name);

    /// A path in the folder, beside which the whole can wait.
    [[nodiscard]] std::string whole() const { return folder_ / ".swsearch-alignments"; }

    /// Throws io::error for queries that cannot have a file each, and usage_error if one would replace an input.
    void require_names(const query_set& queries, const std::vector<std::string>& inputs) const;
    /// Hands over each alignment in that file, with the path that it is to have.
    void divide(const std::string& path, const std::function<void(const std::string&, std::string_view)>& save) const;

private:
    explicit a3m_folder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    std::filesystem::path folder_;
};

struct output_format {
    /// As --outfmt gives it. Throws usage_error.
    explicit output_format(const std::string& text, const io::report_style& style = {});
    /// The view for a person.
    explicit output_format(io::terminal_traits terminal);

    std::string name;                                 ///< and its style
    std::shared_ptr<const io::report_format> report;  ///< null if the format holds every score
    bool as_blast;
};

/// The format that a file's name asks for, such as bam for hits.bam; else 6.
[[nodiscard]] std::string format_for_name(std::string_view path);

/// Searches into a file, which the caller then commits. `database_name` is the one to show.
search_summary search_into(io::output_file& out, const output_format& format, const std::string& database_name,
                           engine& machine, const database& targets, const query_set& queries,
                           const search_settings& settings, const search_hooks& hooks);

/// Takes the path of a temporary file, and sees to its removal at a signal for as long as the result lives.
using file_guard = std::function<std::shared_ptr<void>(const std::string&)>;

/// An output file that exists only from its first use on, since nothing can remove its temporary file after SIGKILL.
class late_output {
public:
    /// Throws at once if the file cannot be written. `fills_earlier` is as in io::output_file.
    explicit late_output(std::string path, file_guard guard = {}, bool fills_earlier = false);

    [[nodiscard]] io::output_file& file();

private:
    std::string path_;
    file_guard guard_;
    bool fills_earlier_;
    std::shared_ptr<void> guarded_;
    std::optional<io::output_file> file_;
};

/// A file, or a folder of A3M files.
class destination {
public:
    /// Throws at once if it cannot be written.
    destination(const std::string& path, output_format format, const file_guard& guard = {});

    /// Searches, through the checkpoint's output if the hooks have one, and commits the result. No file of `inputs` is
    /// replaced.
    search_summary search(const std::string& database_name, const std::vector<std::string>& inputs, engine& machine,
                          const database& targets, const query_set& queries, const search_settings& settings,
                          const search_hooks& hooks);

private:
    output_format format_;
    file_guard guard_;
    std::optional<a3m_folder> folder_;
    late_output out_;
};

}  // namespace swsearch
