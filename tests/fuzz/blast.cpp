// An input is the files of a small BLAST database, and lists, with a mark between them.
#include <array>
#include <filesystem>
#include <fstream>

#include "io/blast/database_reader.hpp"
#include "io/blast/taxon_names.hpp"
#include "io/error.hpp"
#include "tests/fuzz/input.hpp"

namespace {

using namespace swsearch;

/// The files are in a folder of their own, which is nearly all that an alias without slashes can name.
struct own_folder {
    std::string path = std::filesystem::temp_directory_path() / "fuzz-blast-XXXXXX";

    own_folder() { fuzz::require(::mkdtemp(path.data()) != nullptr && ::setenv("BLASTDB", path.c_str(), 1) == 0); }
    ~own_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

/// Whatever a header holds, its entries are written as one that gives them again.
void check_header(std::string_view header) {
    const std::vector<io::defline> entries = io::deflines_of(header);
    std::string again;
    io::append_header(again, entries);
    fuzz::require(!entries.empty() && io::deflines_of(again).size() == entries.size());
}

void read_database(const std::string& stem, bool nucleotides) {
    const io::blast::volume_set set = io::blast::resolve_volumes({stem}, nucleotides);
    const auto reader = io::blast::open_volumes(set, {.warn = [](const std::string&) {}});
    for (io::sequence_chunk chunk; (chunk = reader->next({.sequences = 2})).size() > 0;) {
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            const std::string_view letters = chunk.residues[i];
            fuzz::require(!letters.empty() && io::all_residues(letters));
            fuzz::require(!nucleotides || io::all_nucleotides(letters));
            fuzz::require(io::deflines_of(chunk.headers[i]).front().id == io::id_of(chunk.headers[i]));
            check_header(chunk.headers[i]);
        }
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    static const own_folder folder;
    constexpr std::string_view mark = "\n--next--\n";
    std::string_view rest = fuzz::text_of(data, size);
    check_header(rest);
    const bool nucleotides = size > 7 && data[7] == 0;
    for (std::string name : {"v.?in", "v.?hr", "v.?sq", "a.?al", "b.?al", "list", "taxdb.bti", "taxdb.btd"}) {
        std::string bytes(rest.substr(0, rest.find(mark)));
        rest.remove_prefix(std::min(rest.size(), bytes.size() + mark.size()));
        if (name.ends_with("al")) {
            std::erase(bytes, '/');
        }
        std::ranges::replace(name, '?', nucleotides ? 'n' : 'p');
        std::ofstream(folder.path + "/" + name) << bytes;
    }
    read_database(folder.path + "/a", nucleotides);
    (void)io::blast::taxon_names().of(2);
    return 0;
} catch (const io::error&) {
    return 0;
}
