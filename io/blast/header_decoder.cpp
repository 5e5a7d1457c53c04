#include "io/blast/header_decoder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "io/blast/ber_reader.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io::blast {
namespace {

enum class id_shape : std::uint8_t { local, number, gi, import, accession, patent, general, structure };

struct id_kind {
    std::string_view tag;
    id_shape shape;
    int rank;  ///< of an entry's IDs, BLAST+ shows the lowest
};

/// The alternatives of NCBI's Seq-id, in order.
constexpr auto id_kinds = [] {
    using enum id_shape;
    return std::to_array<id_kind>(
        {{"lcl", local, 100},    {"bbs", number, 150},   {"bbm", number, 150},   {"gim", import, 200},
         {"gb", accession, 50},  {"emb", accession, 50}, {"pir", accession, 50}, {"sp", accession, 50},
         {"pat", patent, 100},   {"ref", accession, 80}, {"gnl", general, 150},  {"gi", gi, 200},
         {"dbj", accession, 50}, {"prf", accession, 50}, {"pdb", structure, 50}, {"tpg", accession, 50},
         {"tpe", accession, 50}, {"tpd", accession, 50}, {"gpp", accession, 50}, {"nat", accession, 50}});
}();

struct seq_id {
    id_kind kind;
    std::string_view first{};   ///< an accession, database, country or molecule
    std::string_view second{};  ///< a name, tag, patent or chain
    /// A version or a place in a patent; otherwise it stands for `second`.
    std::optional<std::int64_t> number{};

    /// An accession ranks worse for each part that it lacks.
    [[nodiscard]] int rank() const {
        const int lacking = (number ? 0 : 4) + (first.empty() ? 3 : 0) + (second.empty() ? 2 : 0);
        return kind.rank + (kind.shape == id_shape::accession ? lacking : 0);
    }
};

void read_name_or_number(ber_reader& in, seq_id& id) {
    in.choice([&](unsigned alternative) {
        if (alternative == 0) {
            id.number = in.integer();
        } else {
            id.second = in.text();
        }
    });
}

void read_id_fields(ber_reader& in, seq_id& id) {
    const auto first = [&] { id.first = in.text(); };
    const auto second = [&] { id.second = in.text(); };
    const auto number = [&] { id.number = in.integer(); };
    switch (id.kind.shape) {
        case id_shape::accession:
            in.field(0, second);
            in.field(1, first);
            in.field(2, [&] { id.kind.tag = in.text() == "unreviewed" && id.kind.tag == "sp" ? "tr" : id.kind.tag; });
            in.field(3, number);
            break;
        case id_shape::general:
            in.field(0, first);
            in.field(1, [&] { read_name_or_number(in, id); });
            break;
        case id_shape::patent:
            in.field(0, number);
            in.field(1, [&] {
                in.sequence([&] {
                    in.field(0, first);
                    in.field(1, [&] { in.choice([&](unsigned /*granted_or_not*/) { second(); }); });
                });
            });
            break;
        case id_shape::structure:
            in.field(0, first);
            in.field(1, number);  // the chain as a character's code, from before chains had names
            in.field(2, [] {});
            in.field(3, second);
            break;
        default:
            in.field(0, number);
    }
}

seq_id read_seq_id(ber_reader& in) {
    seq_id id{};
    in.choice([&](unsigned alternative) {
        in.require(alternative < id_kinds.size());
        id.kind = id_kinds[alternative];
        if (id.kind.shape == id_shape::local) {
            read_name_or_number(in, id);
        } else if (id.kind.shape == id_shape::number || id.kind.shape == id_shape::gi) {
            id.number = in.integer();
        } else {
            in.sequence([&] { read_id_fields(in, id); });
        }
    });
    return id;
}

/// Writes texts one after the other, where there is known to be room.
class id_writer {
public:
    static constexpr std::size_t most_digits = 20;

    explicit id_writer(char* room) : start_(room), end_(room) {}

    void put(const auto&... parts) { (put_one(parts), ...); }

    /// What has been put since the last call. White space would end an ID, so none is left in it.
    std::string_view take() {
        const std::string_view text(start_, end_);
        if (!none_of_bytes(text, [](auto bytes) { return bytes <= ' '; })) {
            std::replace_if(start_, end_, [](unsigned char byte) { return byte <= ' '; }, '_');
        }
        start_ = end_;
        return text;
    }

private:
    void put_one(char byte) { *end_++ = byte; }
    void put_one(std::string_view text) { end_ = std::copy(text.begin(), text.end(), end_); }
    void put_one(std::int64_t number) { end_ = std::to_chars(end_, end_ + most_digits, number).ptr; }

    char* start_;
    char* end_;
};

/// With a bar between the parts it is an ID without its tag, and with another mark an accession.
void put_parts(id_writer& out, const seq_id& id, bool as_accession) {
    switch (id.kind.shape) {
        case id_shape::accession:
            out.put(id.first);
            if (id.number > 0 && !id.first.empty()) {
                out.put('.', *id.number);
            }
            if (!as_accession) {
                out.put('|', id.second);
            } else if (id.first.empty()) {
                out.put(id.second);
            }
            break;
        case id_shape::patent:
            as_accession ? out.put(id.first, id.second, '_') : out.put(id.first, '|', id.second, '|');
            out.put(id.number.value_or(0));
            break;
        case id_shape::structure: {
            const char letter = static_cast<char>(id.number.value_or(' '));
            const std::string_view chain = id.second.empty() ? std::string_view(&letter, 1) : id.second;
            out.put(id.first);
            if (chain.front() > ' ') {
                out.put(as_accession ? '_' : '|', chain);
            } else if (!as_accession) {
                out.put('|');
            }
            break;
        }
        case id_shape::general:
            out.put(id.first, as_accession ? ':' : '|');
            [[fallthrough]];
        default:
            id.number ? out.put(*id.number) : out.put(id.second);
    }
}

void name_entry(defline& entry, const seq_id& best, std::optional<std::int64_t> gi, std::uint64_t ordinal,
                std::string& room) {
    room.resize(std::max(room.size(), 2 * (best.first.size() + best.second.size()) + 5 * id_writer::most_digits));
    id_writer out(room.data());
    entry.has_parsed_id = best.kind.shape != id_shape::general || best.first != "BL_ORD_ID";
    if (!entry.has_parsed_id) {
        // The stored number counts within the volume.
        out.put(std::string_view("gnl|BL_ORD_ID|"), static_cast<std::int64_t>(ordinal));
        entry.stored_id = out.take();
        entry.title.remove_prefix(std::min(entry.title.find_first_not_of(' '), entry.title.size()));
        entry.id = entry.accession = entry.accession_version = id_of(entry.title);
        return;
    }
    if (gi && best.kind.shape != id_shape::gi) {
        out.put(std::string_view("gi|"), *gi, '|');
    }
    if (best.kind.shape != id_shape::local) {
        out.put(best.kind.tag, '|');
    }
    put_parts(out, best, false);
    entry.id = entry.stored_id = out.take();
    put_parts(out, best, true);
    entry.accession = entry.accession_version = out.take();
    if (best.kind.shape == id_shape::accession && !best.first.empty()) {
        entry.accession = entry.accession.substr(0, best.first.size());
    }
}

/// A line feed in a title would start a field of our own header.
std::string_view without_controls(std::string_view title, std::string& room) {
    if (none_of_bytes(title, [](auto bytes) { return bytes < ' '; })) {
        return title;
    }
    room = title;
    std::ranges::replace_if(room, [](unsigned char byte) { return byte < ' '; }, ' ');
    return room;
}

std::optional<std::int64_t> number_in(std::string_view digits) {
    std::int64_t number = 0;
    const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return status == std::errc{} && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

void take_version(seq_id& id) {
    const std::size_t dot = id.first.rfind('.');
    id.number = dot == std::string_view::npos ? std::nullopt : number_in(id.first.substr(dot + 1));
    id.first = id.number ? id.first.substr(0, dot) : id.first;
}

/// Takes one ID from the start of a word in NCBI's notation. None if it does not start with a known tag.
std::optional<seq_id> take_seq_id(std::string_view& word) {
    const auto take = [&word] {
        const std::string_view part = word.substr(0, word.find('|'));
        word.remove_prefix(std::min(word.size(), part.size() + 1));
        return part;
    };
    const std::string_view tag = take();
    const auto* kind = std::ranges::find(id_kinds, tag == "tr" ? "sp" : tag, &id_kind::tag);
    if (kind == id_kinds.end() || word.empty()) {
        return std::nullopt;
    }
    seq_id id{.kind = {.tag = tag, .shape = kind->shape, .rank = kind->rank}};
    using enum id_shape;
    if (kind->shape == accession || kind->shape == general || kind->shape == structure || kind->shape == patent) {
        id.first = take();
    }
    id.second = take();
    if (kind->shape == accession) {
        take_version(id);
    } else if (kind->shape == patent || kind->shape == gi) {
        id.number = number_in(kind->shape == gi ? id.second : take());
    }
    return id;
}

/// A word without a tag. RefSeq's accessions have two capitals, an underscore, perhaps more capitals, and digits.
seq_id bare_id(std::string_view word) {
    seq_id id{.kind = *std::ranges::find(id_kinds, "ref", &id_kind::tag), .first = word};
    take_version(id);
    constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::size_t digits = std::min(id.first.find_first_not_of(capitals, 3), id.first.size());
    const bool is_refseq = id.first.find_first_not_of(capitals) == 2 && id.first[2] == '_' &&
                           id.first.size() - digits >= 6 && number_in(id.first.substr(digits));
    return is_refseq ? id : seq_id{.kind = id_kinds.front(), .second = word};
}

/// An entry's IDs, of which BLAST+ shows the best and any GI number.
struct id_choice {
    std::optional<seq_id> best;
    std::optional<std::int64_t> gi;

    void add(const seq_id& id) {
        gi = id.kind.shape == id_shape::gi && !gi ? id.number : gi;
        if (!best || id.rank() < best->rank()) {
            best = id;
        }
    }
};

/// The fields of NCBI's Blast-def-line.
void read_entry(ber_reader& in, std::uint64_t ordinal, defline& entry, header_decoder::entry_store& store) {
    in.field(0, [&] { entry.title = without_controls(in.text(), store.title); });
    id_choice ids;
    in.field(1, [&] { in.sequence_of([&] { ids.add(read_seq_id(in)); }); });
    in.require(ids.best.has_value());
    name_entry(entry, *ids.best, ids.gi, ordinal, store.ids);
    in.require(!entry.id.empty());

    const auto word = [&in] { return static_cast<std::uint32_t>(in.integer()); };
    entry.taxon = 0;
    store.memberships.clear();
    store.further_taxa.clear();
    in.field(2, [&] { entry.taxon = word(); });
    in.field(3, [&] { in.sequence_of([&] { store.memberships.push_back(word()); }); });
    in.field(4, [&] { in.sequence_of([&] { store.further_taxa.append(",").append(std::to_string(word())); }); });
    entry.further_taxa = store.further_taxa;
}

}  // namespace

const std::vector<defline>& header_decoder::decode(std::string_view bytes, std::uint64_t ordinal,
                                                   std::string_view path) {
    entries_.clear();
    ber_reader in(bytes, path);
    in.sequence_of([&] {
        entry_store& store = entries_.size() < stores_.size() ? stores_[entries_.size()] : stores_.emplace_back();
        in.sequence([&] { read_entry(in, ordinal, entries_.emplace_back(), store); });
    });
    in.require(in.is_done() && !entries_.empty());
    return entries_;
}

void append_parsed_header(std::string& text, std::string_view header) {
    const std::string_view word = id_of(header);
    id_choice ids;
    for (std::string_view rest = word; !rest.empty();) {
        const std::optional<seq_id> next = take_seq_id(rest);
        if (!next) {
            ids = {};
            break;
        }
        ids.add(*next);
    }
    std::string title;
    std::string names;
    defline entry{};
    entry.title = without_controls(header.substr(std::min(header.size(), word.size() + 1)), title);
    name_entry(entry, ids.best.value_or(bare_id(word)), ids.gi, 0, names);
    if (entry.has_parsed_id && !entry.id.empty()) {
        append_header(text, {&entry, 1});
    } else {
        text += header;
    }
}

bool header_decoder::is_member(std::size_t entry, std::uint64_t bit) const {
    const std::vector<std::uint32_t>& words = stores_[entry].memberships;
    return (bit - 1) / 32 < words.size() && (words[(bit - 1) / 32] >> (bit - 1) % 32 & 1U) != 0;
}

}  // namespace swsearch::io::blast
