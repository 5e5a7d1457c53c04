#include "io/packed/packed_reader.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <future>
#include <utility>

#include "io/background.hpp"
#include "io/error.hpp"
#include "io/packed/packed_format.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

/// Blocks that other threads are mapping and checking. One thread alone would hold a GPU back.
constexpr std::size_t blocks_ahead = 6;

template <class value>
std::optional<value> read_at(const input_file& file, std::uint64_t position) {
    value found{};
    if (::pread(file.descriptor(), &found, sizeof found, static_cast<off_t>(position)) != sizeof found) {
        return std::nullopt;
    }
    return found;
}

[[noreturn]] void refuse(const input_file& file, std::uint64_t position, std::string_view cause) {
    throw error(file.name(), fmt::format("the packed database is damaged at byte {}: {}; run swsearch makedb again",
                                         position, cause));
}

packed::block_header header_at(const input_file& file, std::uint64_t position) {
    const auto header = read_at<packed::block_header>(file, position);
    if (!header || header->bytes < sizeof *header || header->bytes > file.size().value_or(0) - position) {
        refuse(file, position, "the file is cut short, or a block's length is wrong");
    }
    return *header;
}

/// Stops are rare, and looking for letters alone takes fewer operations.
bool all_residues_at_length(std::string_view text) {
    constexpr std::size_t stretch = 4096;
    for (; !text.empty(); text.remove_prefix(std::min(stretch, text.size()))) {
        std::uint8_t highest = 0;
        for (const char byte : text.substr(0, stretch)) {
            highest = std::max<std::uint8_t>(highest, (byte | 0x20) - 'a');
        }
        if (highest >= 26 && !all_residues(text.substr(0, stretch))) {
            return false;
        }
    }
    return true;
}

/// Some bytes of a file, and what keeps them.
using held_bytes = std::pair<std::string_view, std::shared_ptr<const void>>;

held_bytes map_bytes(const input_file& file, std::uint64_t position, std::size_t count) {
    const std::size_t lead = position % ::sysconf(_SC_PAGESIZE);
    const std::size_t length = lead + count;
    void* memory =
        ::mmap(nullptr, length, PROT_READ, MAP_SHARED, file.descriptor(), static_cast<off_t>(position - lead));
    if (memory == MAP_FAILED) {
        throw_errno(file.name(), "cannot map");
    }
    return {{static_cast<const char*>(memory) + lead, count},
            {memory, [length](void* mapped) { ::munmap(mapped, length); }}};
}

held_bytes copy_bytes(const input_file& file, std::uint64_t position, std::size_t count) {
    const auto copy = std::make_shared<std::string>(count, '\0');
    for (std::size_t done = 0; done < count;) {
        const ssize_t more =
            ::pread(file.descriptor(), copy->data() + done, count - done, static_cast<off_t>(position + done));
        if (more > 0) {
            done += more;
        } else if (more == 0) {
            throw error(file.name(), "the file became shorter while it was in use");
        } else if (errno != EINTR) {
            throw_errno(file.name(), "cannot read");
        }
    }
    return {*copy, copy};
}

/// Without `checked`, it touches only the table of lengths.
sequence_chunk load_block(const input_file& file, std::uint64_t position, packed::block_header header, bool checked,
                          bool maps) {
    const held_bytes held = (maps ? map_bytes : copy_bytes)(file, position, header.bytes);
    const std::string_view block = held.first;
    sequence_chunk chunk;
    chunk.storage.push_back(held.second);
    if (checked && packed::checksum(block, position) != header.checksum) {
        refuse(file, position, "a block does not match its checksum");
    }

    // The checksum finds accidents. The rest keeps a file that another program wrote from reaching the kernels.
    std::string_view rest = block.substr(sizeof header);
    const auto take = [&](std::uint64_t count, std::size_t unit = 1) {
        if (count > rest.size() / unit) {
            refuse(file, position, "a block is smaller than its records");
        }
        return std::exchange(rest, rest.substr(count * unit)).substr(0, count * unit);
    };
    const std::string_view table = take(header.records, sizeof(packed::entry));
    std::vector<packed::entry> entries(header.records);
    table.copy(reinterpret_cast<char*>(entries.data()), table.size());
    std::vector<std::string_view> residues;
    residues.reserve(entries.size());
    for (const packed::entry& entry : entries) {
        residues.push_back(take(entry.residues));
    }
    const std::string_view all(table.end(), rest.begin());
    if (std::ranges::any_of(residues, &std::string_view::empty) || (checked && !all_residues_at_length(all))) {
        refuse(file, position, "a record does not consist of residues");
    }
    chunk.headers.reserve(entries.size());
    chunk.residues.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        chunk.add(take(entries[i].header_bytes), residues[i]);
        if (checked && chunk.first_non_nucleotide.empty() && !all_nucleotides(residues[i])) {
            chunk.first_non_nucleotide = fmt::format("{}: record '{}': '{}'", file.name(), id_of(chunk.headers[i]),
                                                     *std::ranges::find_if_not(residues[i], is_nucleotide));
        }
    }
    return chunk;
}

class packed_reader final : public sequence_reader {
public:
    packed_reader(std::unique_ptr<input_file> file, reader_options options)
        : file_(std::move(file)), size_(file_->size().value_or(0)), options_(std::move(options)) {
        const auto version = read_at<std::uint64_t>(*file_, packed::magic.size());
        if (version > packed::version) {
            throw error(name(), fmt::format("this packed database has format version {}, and this swsearch reads up to "
                                            "version {}: it is damaged or needs a newer swsearch",
                                            *version, packed::version));
        }
        if (version != packed::version) {
            refuse(*file_, packed::magic.size(), "it has no valid version");
        }
        look_ahead();
    }

    sequence_chunk next(chunk_limits limits) override {
        sequence_chunk chunk;
        while (!chunk.reaches(limits) && (taken_ < block_.size() || next_block())) {
            chunk.take_from(block_, taken_, limits);
        }
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            if (chunk.residues[i].size() > options_.longest) {
                throw error(name(), fmt::format("record '{}': it is longer than the limit of {} residues",
                                                id_of(chunk.headers[i]), options_.longest));
            }
        }
        delivered_ += chunk.size() * sizeof(packed::entry) + chunk.residue_count + chunk.header_bytes;
        return chunk;
    }

    [[nodiscard]] std::optional<double> progress() const override {
        return static_cast<double>(delivered_) / static_cast<double>(size_);
    }
    [[nodiscard]] const std::string& name() const override { return file_->name(); }

private:
    bool next_block() {
        if (coming_.empty()) {
            return false;
        }
        block_ = coming_.front().get();
        taken_ = 0;
        coming_.pop_front();
        look_ahead();
        return block_.size() > 0;
    }

    void look_ahead() {
        while (!saw_last_ && coming_.size() < blocks_ahead) {
            const packed::block_header header = header_at(*file_, position_);
            coming_.push_back(in_background([this, header, position = position_] {
                const bool checked = !options_.outline || header.records == 0;
                sequence_chunk block = load_block(*file_, position, header, checked, options_.maps);
                if (!checked) {
                    block.unchecked.push_back({options_.file, position, header.checksum, 0, header.records});
                }
                return block;
            }));
            position_ += header.bytes;
            saw_last_ = header.records == 0;
            if (saw_last_ && position_ != size_) {
                refuse(*file_, position_, "something follows its end");
            }
        }
    }

    std::unique_ptr<input_file> file_;
    std::uint64_t size_;
    reader_options options_;
    std::uint64_t position_ = packed::preamble_bytes;
    bool saw_last_ = false;
    std::deque<std::future<sequence_chunk>> coming_;
    sequence_chunk block_;
    std::size_t taken_ = 0;
    std::uint64_t delivered_ = 0;
};

}  // namespace

bool is_packed_database(const input_file& file) {
    const auto start = file.size() ? read_at<std::array<char, packed::magic.size()>>(file, 0) : std::nullopt;
    return start && std::string_view(start->data(), start->size()) == packed::magic;
}

std::uint64_t packed_identity(const input_file& file) {
    return hash(std::to_string(file.size().value_or(0)), header_at(file, packed::preamble_bytes).checksum);
}

sequence_chunk load_packed_block(const input_file& file, const stored_records& records) {
    const packed::block_header header = header_at(file, records.block);
    if (header.checksum != records.checksum) {
        throw error(file.name(), "the file has changed, or differs from host to host");
    }
    return load_block(file, records.block, header, true, true);
}

std::unique_ptr<sequence_reader> open_packed_database(std::unique_ptr<input_file> file, reader_options options) {
    return std::make_unique<packed_reader>(std::move(file), std::move(options));
}

}  // namespace swsearch::io
