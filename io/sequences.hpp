// Sequences as readers deliver them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::io {

[[nodiscard]] inline bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f';
}

/// A header's first word. NCBI joins the headers of equal sequences with Ctrl-A, which older packed files still hold.
[[nodiscard]] inline std::string_view id_of(std::string_view header) {
    const auto ends_id = [](char byte) { return byte <= ' ' && (is_space(byte) || byte == '\n' || byte == '\x01'); };
    return header.empty() ? "unnamed" : std::string_view(header.begin(), std::ranges::find_if(header, ends_id));
}

/// A chunk closes with the record that reaches either limit.
struct chunk_limits {
    std::size_t sequences = 8192;
    std::size_t bytes = std::size_t{8} << 20U;  ///< of residues and headers

    bool operator==(const chunk_limits&) const = default;
};

/// Where some consecutive records lie in a packed file.
struct stored_records {
    std::uint64_t file;      ///< as the reader was told
    std::uint64_t block;     ///< its position
    std::uint64_t checksum;  ///< the block's
    std::uint64_t first;     ///< within the block
    std::uint64_t count;
};

/// Consecutive records of a file.
struct sequence_chunk {
    std::vector<std::string_view> headers;   ///< without the mark before them and the white space around them
    std::vector<std::string_view> residues;  ///< letters, in the file's case, and '*'; never empty
    std::size_t residue_count = 0;
    std::size_t header_bytes = 0;
    /// Where the first residue is that is no nucleotide code, as the start of a message; empty if there is none.
    std::string first_non_nucleotide;
    std::vector<std::shared_ptr<const void>> storage;  ///< keeps the views valid
    /// From a reader in outline, the places of all records. Their letters must be checked there before they are used.
    std::vector<stored_records> unchecked;

    [[nodiscard]] std::size_t size() const { return residues.size(); }
    [[nodiscard]] std::size_t bytes() const {
        return residue_count + header_bytes + 2 * size() * sizeof(std::string_view);
    }

    [[nodiscard]] bool reaches(chunk_limits limits) const {
        return size() >= limits.sequences || residue_count + header_bytes >= limits.bytes;
    }

    void add(std::string_view header, std::string_view letters) {
        headers.push_back(header);
        residues.push_back(letters);
        header_bytes += header.size();
        residue_count += letters.size();
    }

    /// Adds records of `source`, from `next` on, to the end of this chunk until it reaches a limit.
    void take_from(const sequence_chunk& source, std::size_t& next, chunk_limits limits);
    /// Adds all of them.
    void append(const sequence_chunk& source);
    /// Of the headers and residues.
    [[nodiscard]] std::uint64_t hash() const;
};

inline constexpr std::size_t longest_sequence = 2'147'483'647;

struct reader_options {
    /// A longer sequence is an error.
    std::size_t longest = longest_sequence;
    std::function<void(const std::string&)> warn;
    /// For a packed file: whether to read only the records' lengths, and the file's number for stored_records.
    bool outline = false;
    std::uint64_t file = 0;
    /// Ends a wait for a silent pipe, with an error.
    std::stop_token stop{};
    /// Whether a packed file is mapped, or copied. If a mapped one is cut short, the process gets SIGBUS.
    bool maps = true;
    /// If set, it is read in place of the file.
    const std::string* contents = nullptr;
};

class sequence_reader {
public:
    sequence_reader() = default;
    sequence_reader(const sequence_reader&) = delete;
    sequence_reader& operator=(const sequence_reader&) = delete;
    virtual ~sequence_reader() = default;

    /// An empty chunk at the end of the file. Throws io::error.
    [[nodiscard]] virtual sequence_chunk next(chunk_limits limits) = 0;
    /// The share of the file that has been read, if its size is known.
    [[nodiscard]] virtual std::optional<double> progress() const = 0;
    [[nodiscard]] virtual const std::string& name() const = 0;
};

}  // namespace swsearch::io
