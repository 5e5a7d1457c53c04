#include "io/blast/volume_set.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "io/blast/volume.hpp"
#include "io/error.hpp"

namespace swsearch::io::blast {
namespace {

std::string alias_path(const std::string& stem, bool nucleotides) {
    return stem + (nucleotides ? ".nal" : ".pal");
}

bool has_database(const std::string& stem, bool nucleotides) {
    return is_file(alias_path(stem, nucleotides)) || is_file(volume::files_of(stem, nucleotides)[0]);
}

/// The same for all paths to a file.
std::string real_path(const std::string& path) {
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::canonical(path, failure);
    return failure ? path : real.native();
}

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// A file of a bit for each record starts with the number of the last.
std::string mask_in(std::string_view bytes, std::string_view path) {
    field_reader fields{bytes, path};
    const std::uint64_t last = fields.big(4);
    return std::string(fields.bytes(std::max<std::uint64_t>((last + 7) / 8, fields.rest.size())));
}

/// An alias file has a key and its value on each line.
class alias_file {
public:
    explicit alias_file(const std::string& path) : path_(path) {
        const std::string text = stored_file(path).read_all();
        if (text.find('\0') != std::string::npos) {
            refuse_damaged(path, "it has binary data");
        }
        for (std::string_view rest = text; !rest.empty();) {
            const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(std::min(rest.size(), whole.size() + 1));
            if (const std::string_view line = without_blanks(whole); !line.empty() && line.front() != '#') {
                const std::string_view key = line.substr(0, line.find_first_of(" \t"));
                take(std::string(key), without_blanks(line.substr(key.size())));
            }
        }
        if (names.empty()) {
            refuse_damaged(path, "it has no DBLIST");
        }
    }

    /// A name in the file is relative to its folder.
    [[nodiscard]] std::string beside(const std::string& name) const {
        return name.starts_with('/') ? name : path_.substr(0, path_.rfind('/') + 1) + name;
    }

    std::vector<std::string> names;
    std::shared_ptr<subset> chosen;  ///< null if it takes everything
    std::vector<std::string> list_paths;
    std::optional<std::uint64_t> stated_residues;

private:
    void take(const std::string& key, std::string_view value) {
        if (key == "DBLIST") {
            names = split_names(value);
        } else if (key == "FIRST_OID") {
            restriction().first = std::max<std::uint64_t>(number(key, value), 1) - 1;
        } else if (key == "LAST_OID") {
            restriction().end = number(key, value);
        } else if (key == "MEMB_BIT") {
            restriction().membership_bit = number(key, value);
        } else if (key == "OID_MASK_TYPE" && number(key, value) <= 1) {
            restriction().leaves_models_out = number(key, value) == 1;
        } else if (key == "OIDLIST" || key == "GILIST" || key == "SEQIDLIST" || key == "TAXIDLIST") {
            take_list(key, value);
        } else if (key == "STATS_TOTLEN" || key == "LENGTH") {
            stated_residues = key == "LENGTH" && stated_residues ? stated_residues : number(key, value);
        } else if (std::ranges::count(descriptive_keys, key) == 0) {
            throw error(path_, "swsearch does not follow an alias with the key " + key.substr(0, 40));
        }
    }

    void take_list(const std::string& key, std::string_view value) {
        const std::vector<std::string> listed = split_names(value);
        if (listed.size() != 1) {
            throw error(path_, key + " must name one file");
        }
        const std::string& path = list_paths.emplace_back(beside(listed.front()));
        const std::string bytes = stored_file(path).read_all();
        if (key == "GILIST") {
            restriction().gis = id_list::of_gis(bytes, path);
        } else if (key == "SEQIDLIST") {
            restriction().ids = id_list::of_ids(bytes, path);
        } else if (key == "TAXIDLIST") {
            restriction().taxa.emplace(bytes, path);
        } else {
            restriction().mask = mask_in(bytes, path);
        }
    }

    [[nodiscard]] std::uint64_t number(const std::string& key, std::string_view digits) const {
        std::uint64_t value = 0;
        const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (failure != std::errc() || end != digits.data() + digits.size()) {
            throw error(path_, key + " must be a number");
        }
        return value;
    }

    subset& restriction() { return *(chosen = chosen ? chosen : std::make_shared<subset>()); }

    static constexpr auto descriptive_keys =
        std::to_array<std::string_view>({"TITLE", "DATE", "NSEQ", "STATS_NSEQ", "MAXOID", "MAXLEN", "MINLEN",
                                         "MAX_SEQ_LENGTH", "MIN_SEQ_LENGTH", "MASKLIST"});

    std::string path_;
};

class alias_walk {
public:
    explicit alias_walk(volume_set& set) : set_(set) {}

    /// Returns the size that it states, if it is an alias.
    // NOLINTNEXTLINE(misc-no-recursion): aliases nest, to a depth that is bounded here.
    std::optional<std::uint64_t> visit(const std::string& stem, route so_far) {
        const std::string path = alias_path(stem, set_.nucleotides);
        const std::string real = real_path(path);
        // An alias may have the name of its own volume.
        const bool names_itself = !open_.empty() && open_.back() == real;
        if (!is_file(path) || (names_itself && is_file(volume::files_of(stem, set_.nucleotides)[0]))) {
            add_volume(stem, std::move(so_far));
            return std::nullopt;
        }
        if (std::ranges::count(open_, real) > 0) {
            throw error(path, "the alias includes itself");
        }
        const auto [place, is_new] = aliases_.try_emplace(real, path);
        const alias_file& alias = place->second;
        visits_ += alias.names.size();
        if (open_.size() == deepest || visits_ > most_visits) {
            throw error(path, "there are too many aliases within aliases");
        }
        if (is_new) {
            set_.files.push_back(path);
            set_.files.insert(set_.files.end(), alias.list_paths.begin(), alias.list_paths.end());
        }
        if (alias.chosen) {
            so_far.push_back(alias.chosen);
        }
        open_.push_back(real);
        for (const std::string& name : alias.names) {
            const std::string near = alias.beside(name);
            visit(has_database(near, set_.nucleotides) ? near : find_database(name, set_.nucleotides).value_or(near),
                  so_far);
        }
        open_.pop_back();
        return alias.stated_residues;
    }

private:
    static constexpr std::size_t deepest = 64;
    static constexpr std::size_t most_visits = 100'000;

    void add_volume(const std::string& stem, route taken) {
        const auto files = volume::files_of(stem, set_.nucleotides);
        const auto [place, is_new] = volume_numbers_.try_emplace(real_path(files[0]), set_.volumes.size());
        if (is_new) {
            // A volume that is missing or cut short should not cost the search of those before it.
            const volume checked(stem, set_.nucleotides);
            set_.volumes.push_back({stem, {}, checked.residues()});
            set_.files.insert(set_.files.end(), files.begin(), files.end());
        }
        if (std::ranges::any_of(taken, &subset::leaves_models_out)) {
            const std::string& path = set_.files.emplace_back(stem + (set_.nucleotides ? ".nxm" : ".pxm"));
            taken.push_back(
                std::make_shared<const subset>(subset{.mask = mask_in(stored_file(path).read_all(), path)}));
        }
        if (std::vector<route>& routes = set_.volumes[place->second].routes; std::ranges::count(routes, taken) == 0) {
            routes.push_back(std::move(taken));
        }
    }

    volume_set& set_;
    std::map<std::string, alias_file> aliases_;  ///< by real path, as are the next two
    std::map<std::string, std::size_t> volume_numbers_;
    std::vector<std::string> open_;
    std::size_t visits_ = 0;
};

}  // namespace

std::vector<std::string> split_names(std::string_view text) {
    std::vector<std::string> names(1);
    bool is_quoted = false;
    for (const char byte : text) {
        is_quoted = is_quoted != (byte == '"');
        if (byte == '"' || (!is_quoted && (byte == ' ' || byte == '\t'))) {
            names.emplace_back();
        } else {
            names.back() += byte;
        }
    }
    std::erase(names, "");
    return names;
}

std::optional<std::string> find_database(const std::string& name, bool nucleotides) {
    for (const std::string& stem : places_of(name)) {
        if (has_database(stem, nucleotides)) {
            return stem;
        }
    }
    return std::nullopt;
}

volume_set resolve_volumes(const std::vector<std::string>& stems, bool nucleotides) {
    volume_set set{.nucleotides = nucleotides, .name = ""};
    alias_walk walk(set);
    for (const std::string& stem : stems) {
        const std::optional<std::uint64_t> stated = walk.visit(stem, {});
        set.stated_residues = stems.size() == 1 ? stated : std::nullopt;
        const std::string alias = alias_path(stem, nucleotides);
        const std::string top = real_path(is_file(alias) ? alias : volume::files_of(stem, nucleotides)[0]);
        set.named.push_back(std::ranges::find(set.files, top, real_path) - set.files.begin());
        set.name.append(set.name.empty() ? "" : ", ").append(stem);
    }
    std::ranges::sort(set.volumes, {}, [](const chosen_volume& chosen) {
        const std::string_view stem = chosen.stem;
        return std::pair(stem.substr(stem.rfind('/') + 1), stem);
    });
    return set;
}

}  // namespace swsearch::io::blast
