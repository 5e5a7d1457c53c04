#include "search/output/destination.hpp"

#include <fmt/format.h>

#include <climits>
#include <fstream>
#include <map>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "io/bam/bam_codec.hpp"
#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "search/output/report_sink.hpp"
#include "search/request/path_checks.hpp"
#include "search/resume/checkpoint.hpp"

namespace swsearch {
namespace {

/// Different IDs get different names, none of them hidden or in another folder.
std::string file_name_for(std::string_view header) {
    std::string name;
    for (const char byte : io::id_of(header)) {
        const auto code = static_cast<unsigned char>(byte);
        const bool is_unsafe = code < ' ' || byte == '/' || byte == '%' || (byte == '.' && name.empty());
        name += is_unsafe ? fmt::format("%{:02X}", code) : std::string(1, byte);
    }
    return name + ".a3m";
}

std::shared_ptr<const io::report_format> parse_format(const std::string& text, const io::report_style& style) {
    std::istringstream words(text);
    std::string kind;
    std::string columns;
    std::getline(words >> kind >> std::ws, columns, '\0');
    using enum io::table_kind;
    const std::map<std::string, io::table_kind> tables{
        {"6", plain}, {"7", commented}, {"10", comma_separated}, {"20", comma_separated_with_heading}};
    if (tables.contains(kind) || kind == "17") {
        try {
            return kind == "17" ? io::blast_sam_format(columns) : io::tabular_format(columns, tables.at(kind), style);
        } catch (const std::invalid_argument& unknown) {
            throw usage_error(fmt::format("--outfmt: {}", unknown.what()));
        }
    }
    if (kind == "0" && columns.empty()) {
        return io::pairwise_format(style);
    }
    const std::map<std::string, std::unique_ptr<io::report_format> (*)()> others{
        {"5", io::blast_xml_format}, {"15", io::blast_json_format},
        {"sam", io::sam_format},     {"bam", io::bam_format},
        {"paf", io::paf_format},     {"jsonl", io::jsonl_format},
        {"a3m", io::a3m_format},     {"html", io::html_format},
        {"scores", nullptr},         {"npy", nullptr}};
    const auto found = others.find(kind);
    if (found == others.end() || !columns.empty()) {
        throw usage_error(fmt::format(
            "--outfmt: '{}' is not 6, 7, 10 or 20, with or without columns, or 0, 5, 15, 17, sam, bam, paf, a3m, "
            "jsonl, html, scores or npy",
            text));
    }
    if (kind == "bam" && !io::objection_to_bam().empty()) {
        throw usage_error(fmt::format("--outfmt: {}", io::objection_to_bam()));
    }
    return found->second != nullptr ? found->second() : nullptr;
}

}  // namespace

std::optional<a3m_folder> a3m_folder::of(const std::string& path, std::string_view format_name) {
    std::error_code failure;
    if (io::split_words(format_name).front() != "a3m" || path == "-" ||
        !(path.ends_with('/') || std::filesystem::is_directory(path, failure))) {
        return std::nullopt;
    }
    std::filesystem::create_directories(path, failure);
    if (failure) {
        throw io::error(path, "cannot make the folder: " + failure.message());
    }
    return a3m_folder(path);
}

void a3m_folder::require_names(const query_set& queries, const std::vector<std::string>& inputs) const {
    std::unordered_set<std::string> names;
    for (const std::string_view header : queries.records.headers) {
        const auto [name, is_new] = names.insert(file_name_for(header));
        if (!is_new || name->size() > NAME_MAX) {
            throw io::error(queries.name, fmt::format("record '{}': {}", io::printable(io::id_of(header)),
                                                      is_new ? "that is too long to name a file"
                                                             : "another has that name, and each needs its own file"));
        }
        if (std::filesystem::exists(folder_ / *name)) {
            require_distinct(inputs, {folder_ / *name});
        }
    }
}

void a3m_folder::divide(const std::string& path,
                        const std::function<void(const std::string&, std::string_view)>& save) const {
    std::ifstream whole(path);
    std::string alignment;
    const auto commit = [&] {
        if (!alignment.empty()) {
            save(folder_ / file_name_for(std::string_view(alignment).substr(1)), alignment);
            alignment.clear();
        }
    };
    for (std::string line; std::getline(whole, line); alignment.append(line).append("\n")) {
        if (line.ends_with(io::a3m_query_mark)) {
            commit();
            line.resize(line.size() - io::a3m_query_mark.size());
        }
    }
    if (!whole.eof()) {
        io::throw_errno(path, "cannot read");
    }
    commit();
}

output_format::output_format(const std::string& text, const io::report_style& style)
    : name(text + (style.as_blast ? fmt::format(" (BLAST+ {} {})", style.descriptions, style.alignments) : "") +
           (style.line_length != io::report_style().line_length || style.shows_gis
                ? fmt::format(" {} {}", style.line_length, style.shows_gis)
                : "")),
      report(parse_format(text, style)),
      as_blast(style.as_blast) {}

output_format::output_format(io::terminal_traits terminal)
    : name("terminal"), report(io::terminal_format(terminal)), as_blast(false) {}

std::string format_for_name(std::string_view path) {
    path.remove_suffix(path.ends_with(".gz") ? 3 : 0);
    for (const std::string format : {"bam", "sam", "paf", "a3m", "npy", "jsonl", "html"}) {
        if (path.ends_with('.' + format)) {
            return format;
        }
    }
    return "6";
}

search_summary search_into(io::output_file& out, const output_format& format, const std::string& database_name,
                           engine& machine, const database& targets, const query_set& queries,
                           const search_settings& settings, const search_hooks& hooks) {
    if (format.report) {
        report_sink report(format.report, database_name, out, machine.threads());
        return search(machine, targets, queries, settings, report, hooks);
    }
    const auto scores = io::split_words(format.name).front() == "npy" ? io::score_matrix(out) : io::score_lines(out);
    return score_all(machine, targets, queries, settings, *scores, hooks);
}

late_output::late_output(std::string path, file_guard guard, bool fills_earlier)
    : path_(std::move(path)), guard_(std::move(guard)), fills_earlier_(fills_earlier) {
    if (!file().temporary_path().empty()) {
        file_.reset();
        guarded_.reset();
    }
}

io::output_file& late_output::file() {
    if (!file_) {
        file_.emplace(path_, fills_earlier_);
        guarded_ = guard_ ? guard_(file_->temporary_path()) : nullptr;
    }
    return *file_;
}

destination::destination(const std::string& path, output_format format, const file_guard& guard)
    : format_(std::move(format)),
      guard_(guard),
      folder_(a3m_folder::of(path, format_.name)),
      out_(folder_ ? folder_->whole() : path, guard, format_.as_blast) {}

search_summary destination::search(const std::string& database_name, const std::vector<std::string>& inputs,
                                   engine& machine, const database& targets, const query_set& queries,
                                   const search_settings& settings, const search_hooks& hooks) {
    if (folder_) {
        folder_->require_names(queries, inputs);
    }
    io::output_file& written = hooks.saved != nullptr ? hooks.saved->output() : out_.file();
    search_summary summary = search_into(written, format_, database_name, machine, targets, queries, settings, hooks);
    if (folder_) {
        folder_->divide(hooks.saved != nullptr ? written.name() : written.temporary_path(),
                        [this](const std::string& path, std::string_view text) {
                            late_output one(path, guard_);
                            one.file().write(text);
                            one.file().commit_unsynced();
                        });
        out_.file().sync_file_system();
    } else {
        hooks.saved != nullptr ? out_.file().commit_from(written) : written.commit();
    }
    if (hooks.saved != nullptr) {
        hooks.saved->remove();
    }
    return summary;
}

}  // namespace swsearch
