#include "search/database/database_sources.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "io/bam/bam_reader.hpp"
#include "io/blast/volume_set.hpp"
#include "io/error.hpp"
#include "io/packed/packed_reader.hpp"
#include "io/text/text_reader.hpp"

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

}  // namespace swsearch
