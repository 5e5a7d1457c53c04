#include "search/database/file_database.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include <sys/stat.h>
#include "io/bam/bam_reader.hpp"
#include "io/blast/database_reader.hpp"
#include "io/blast/volume_set.hpp"
#include "io/bytes/input_file.hpp"
#include "io/error.hpp"
#include "io/hash.hpp"
#include "io/packed/file_watch.hpp"
#include "io/packed/packed_reader.hpp"
#include "io/packed/packed_writer.hpp"
#include "io/text/text_reader.hpp"
#include "search/database/chunk_stream.hpp"
#include "search/database/edited_records.hpp"
#include "search/database/entry_filter.hpp"
#include "search/letters/letter_census.hpp"

namespace swsearch {
namespace {

/// A folder may have the name of a BLAST database beside it.
bool is_file_or_pipe(const std::string& path) {
    struct stat status{};
    return path == "-" || (::stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode));
}

bool names_blast_database(const std::string& name) {
    return io::blast::find_database(name, false) || io::blast::find_database(name, true);
}

/// The names of BLAST databases that this one holds. None if it is to be opened as a file.
std::vector<std::string> blast_names_in(const std::string& name, const database_choice& choice) {
    if (is_file_or_pipe(name)) {
        const bool is_hidden = choice.prefers_blast && name != "-" &&
                               (choice.nucleotides ? io::blast::find_database(name, *choice.nucleotides).has_value()
                                                   : names_blast_database(name));
        return is_hidden ? std::vector{name} : std::vector<std::string>();
    }
    if (names_blast_database(name)) {
        return {name};
    }
    std::vector<std::string> names = io::blast::split_names(name);
    if (!choice.prefers_blast && std::ranges::none_of(names, names_blast_database)) {
        names.clear();
    }
    return names;
}

/// Sets the kind, if it is not yet known.
std::string blast_stem(const std::string& name, std::optional<bool>& nucleotides) {
    const std::optional<std::string> of_proteins = io::blast::find_database(name, false);
    const std::optional<std::string> of_nucleotides = io::blast::find_database(name, true);
    if (!of_proteins && !of_nucleotides) {
        throw io::error(name, "there is no BLAST database of this name, in the current folder or on $BLASTDB");
    }
    if (!nucleotides && of_proteins && of_nucleotides) {
        throw io::error(name, "BLAST databases of both proteins and nucleotides have this name; --mode chooses one");
    }
    nucleotides = nucleotides.value_or(of_nucleotides.has_value());
    if (!(*nucleotides ? of_nucleotides : of_proteins)) {
        throw io::error(name, *nucleotides ? "this BLAST database has proteins, and the search is of nucleotides"
                                           : "this BLAST database has nucleotides, and the search is of proteins");
    }
    return *nucleotides ? *of_nucleotides : *of_proteins;
}

std::string name_of(const std::vector<database_source>& sources) {
    std::string name;
    for (const database_source& source : sources) {
        name.append(&source == sources.data() ? "" : ", ").append(source.path);
    }
    return name == "-" ? "standard input" : name;
}

/// None for a pipe. Throws io::error if it is not there: that should not cost the search of those before it.
std::optional<double> bytes_in(const database_source& source) {
    if (source.blast) {
        double residues = 0;
        for (const io::blast::chosen_volume& volume : source.blast->volumes) {
            residues += static_cast<double>(volume.residues);
        }
        return residues;
    }
    const std::string& path = source.path;
    if (path != "-" && ::access(path.c_str(), R_OK) != 0) {
        if (errno == ENOENT && (std::filesystem::exists(path + ".pin") || std::filesystem::exists(path + ".nin"))) {
            throw io::error(path, "a BLAST database can only be searched (blastdbcmd -entry all gives its sequences)");
        }
        io::throw_errno(path, "cannot open");
    }
    std::error_code unknown;
    const auto bytes = static_cast<double>(std::filesystem::file_size(path, unknown));
    return unknown ? std::nullopt : std::optional(bytes);
}

class files_in_turn final : public io::sequence_reader {
public:
    files_in_turn(const std::vector<database_source>& sources, io::reader_options options)
        : sources_(sources), name_(name_of(sources)), options_(std::move(options)) {
        bool sizes_known = true;
        for (const database_source& source : sources_) {
            const std::optional<double> bytes = bytes_in(source);
            bytes_before_.push_back(bytes_before_.back() + bytes.value_or(0));
            sizes_known = sizes_known && bytes;
        }
        if (!sizes_known) {
            bytes_before_.clear();
        }
    }

    /// A chunk ends with its file.
    io::sequence_chunk next(io::chunk_limits limits) override {
        for (; current_ < sources_.size(); ++current_) {
            const bool is_new = !reader_;
            if (is_new) {
                options_.file = current_;
                const auto& [path, blast] = sources_[current_];
                reader_ = blast ? io::blast::open_volumes(*blast, options_) : open_sequences(path, options_);
                census_ = sources_.size() > 1 ? std::optional(letter_census()) : std::nullopt;
            }
            io::sequence_chunk chunk = reader_->next(limits);
            require_one_kind(chunk);
            if (chunk.size() > 0) {
                return chunk;
            }
            if (is_new && sources_.size() > 1) {
                options_.warn(reader_->name() + ": the file has no sequences");
            }
            reader_.reset();
        }
        return {};
    }

    [[nodiscard]] std::optional<double> progress() const override {
        if (bytes_before_.empty()) {
            return std::nullopt;
        }
        const double in_current =
            reader_ ? reader_->progress().value_or(0) * (bytes_before_[current_ + 1] - bytes_before_[current_]) : 0;
        return (bytes_before_[current_] + in_current) / bytes_before_.back();
    }

    [[nodiscard]] const std::string& name() const override { return name_; }

private:
    /// Takes each chunk of the current file, and the empty one at its end.
    void require_one_kind(const io::sequence_chunk& chunk) {
        if (!census_) {
            return;
        }
        census_->add(chunk);
        if (chunk.size() > 0 && !census_->is_full()) {
            return;
        }
        const kind_verdict found = std::exchange(census_, std::nullopt)->verdict();
        if (found.is_surely(letter_kind::protein)) {
            protein_file_ = reader_->name();
        } else if (found.is_surely(letter_kind::nucleotide)) {
            nucleotide_file_ = reader_->name();
        }
        if (!protein_file_.empty() && !nucleotide_file_.empty()) {
            throw io::error(nucleotide_file_,
                            fmt::format("it has nucleotides, and {} has proteins; search them apart", protein_file_));
        }
    }

    const std::vector<database_source>& sources_;
    std::string name_;
    std::vector<double> bytes_before_{0};  ///< each file, and the end; empty if a size is unknown
    io::reader_options options_;
    std::size_t current_ = 0;
    std::unique_ptr<io::sequence_reader> reader_;
    std::optional<letter_census> census_;  ///< of the current file, until its kind is known
    std::string protein_file_;
    std::string nucleotide_file_;
};

}  // namespace

std::vector<database_source> find_sources(const database_choice& choice) {
    std::vector<database_source> sources;
    std::vector<std::string> stems;
    std::optional<bool> nucleotides = choice.nucleotides;
    std::size_t files_before = 0;
    for (const std::string& name : choice.names) {
        const std::vector<std::string> blast_names = blast_names_in(name, choice);
        if (blast_names.empty()) {
            sources.push_back({name});
            files_before += stems.empty() ? 1 : 0;
        }
        for (const std::string& blast_name : blast_names) {
            stems.push_back(blast_stem(blast_name, nucleotides));
        }
    }
    if (!stems.empty()) {
        const auto set = std::make_shared<const io::blast::volume_set>(io::blast::resolve_volumes(stems, *nucleotides));
        sources.insert(sources.begin() + static_cast<std::ptrdiff_t>(files_before), {set->name, set});
    }
    return sources;
}

bool names_database(const std::string& name) {
    return is_file_or_pipe(name) || !blast_names_in(name, {}).empty();
}

std::unique_ptr<io::sequence_reader> open_sequences(const std::string& path, io::reader_options options) {
    auto file = std::make_unique<io::input_file>(path, options.stop, options.contents);
    const auto open = io::is_packed_database(*file) ? io::open_packed_database
                      : io::is_bam(*file)           ? io::open_bam
                                                    : io::open_text;
    return open(std::move(file), std::move(options));
}

file_database::file_database(const std::vector<std::string>& paths, bool maps, const record_edits& edits)
    : edits_(edits), maps_(maps) {
    for (const std::string& path : paths) {
        sources_.push_back({path});
    }
}

file_database::file_database(const database_choice& choice)
    : sources_(find_sources(choice)),
      filter_(choice.filter.keeps_all() ? nullptr
                                        : std::make_shared<const entry_filter>(choice.filter, source_files())),
      edits_(choice.edits),
      maps_(choice.maps) {}

std::unique_ptr<io::sequence_reader> file_database::open(io::reader_options options) const {
    options.maps = maps_;
    std::unique_ptr<io::sequence_reader> all = std::make_unique<files_in_turn>(sources_, options);
    if (filter_) {
        all = filter_->apply(std::move(all), options);
    }
    return edits_.change_anything() ? edited(std::move(all), edits_, options) : std::move(all);
}

std::vector<std::string> file_database::source_files() const {
    std::vector<std::string> paths;
    for (const auto& [path, blast] : sources_) {
        if (blast) {
            paths.insert(paths.end(), blast->files.begin(), blast->files.end());
        } else {
            paths.push_back(path);
        }
    }
    return paths;
}

std::vector<std::string> file_database::files() const {
    std::vector<std::string> paths = source_files();
    if (filter_) {
        paths.insert(paths.end(), filter_->files().begin(), filter_->files().end());
    }
    return paths;
}

std::vector<std::string> file_database::whole_files() const {
    const bool has_blast = std::ranges::any_of(sources_, [](const auto& source) { return source.blast != nullptr; });
    return filter_ || edits_.change_anything() || has_blast ? std::vector<std::string>() : source_files();
}

std::uint64_t file_database::selection() const {
    std::uint64_t hash = filter_ ? filter_->hash() : 0;
    if (edits_.change_anything()) {
        const letter_range part = edits_.part.value_or(letter_range());
        hash = io::hash(fmt::format("{} {} {}", part.begin, part.end, edits_.parses_ids), hash);
    }
    for (const database_source& source : sources_) {
        // A subset has the same files with and without the database that it is taken from.
        for (const std::size_t place : source.blast ? source.blast->named : std::vector<std::size_t>()) {
            hash = io::hash(std::to_string(place), hash);
        }
    }
    return hash;
}

std::uint64_t file_database::fingerprint(const std::stop_token& stop) const {
    std::uint64_t hash = selection();
    std::string block(std::size_t{1} << 20U, '\0');
    for (const std::string& path : source_files()) {
        io::input_file file(path);
        for (std::size_t count = 1; count > 0 && !stop.stop_requested();) {
            count = file.read(block);
            hash = io::hash({block.data(), count}, hash);
        }
    }
    return hash;
}

database_size pack_database(const database& source, io::output_file& out, observer& listener) {
    const io::file_watch watch(source.files());
    chunk_stream chunks(source, listener);
    io::packed_writer writer(out);
    while (const auto chunk = chunks.next({})) {
        writer.add(*chunk->sequences);
    }
    watch.require_unchanged();
    writer.add({});
    return chunks.size();
}

}  // namespace swsearch
