#include "search/database.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "io/error.hpp"
#include "io/packed_writer.hpp"
#include "search/mode.hpp"

namespace swsearch {

database_reader::database_reader(std::vector<std::string> paths, io::reader_options options)
    : paths_(std::move(paths)), bytes_before_{0}, options_(std::move(options)) {
    bool sizes_known = true;
    for (const std::string& path : paths_) {
        // A file that is missing should not cost the search of those before it.
        if (path != "-" && ::access(path.c_str(), R_OK) != 0) {
            const bool is_blast = std::filesystem::exists(path + ".pin") || std::filesystem::exists(path + ".nin");
            io::throw_errno(
                path, is_blast ? "swsearch reads sequences, not BLAST databases (blastdbcmd -entry all gives them)"
                               : "cannot open");
        }
        std::error_code unknown;
        bytes_before_.push_back(bytes_before_.back() + static_cast<double>(std::filesystem::file_size(path, unknown)));
        sizes_known = sizes_known && !unknown;
    }
    if (!sizes_known) {
        bytes_before_.clear();
    }
    fill(held_, mode_sample);
    if (held_.size() == 0) {
        throw io::error(fmt::format("{}", fmt::join(paths_, ", ")), "the database has no sequences");
    }
}

void database_reader::fill(io::sequence_chunk& chunk, io::chunk_limits limits) {
    while (!chunk.reaches(limits) && current_ < paths_.size()) {
        if (!reader_) {
            options_.file = current_;
            reader_ = io::open_sequences(paths_[current_], options_);
            reader_had_records_ = false;
        }
        io::sequence_chunk more = reader_->next({.sequences = limits.sequences - chunk.size(),
                                                 .bytes = limits.bytes - chunk.residue_count - chunk.header_bytes});
        if (more.size() == 0) {
            if (!reader_had_records_ && paths_.size() > 1) {
                options_.warn(reader_->name() + ": the file has no sequences");
            }
            reader_.reset();
            ++current_;
            continue;
        }
        reader_had_records_ = true;
        if (std::size_t next = 0; chunk.size() > 0) {
            chunk.take_from(more, next, limits);
        } else {
            chunk = std::move(more);
        }
    }
}

io::sequence_chunk database_reader::next(io::chunk_limits limits) {
    io::sequence_chunk chunk;
    chunk.take_from(held_, held_next_, limits);
    if (held_next_ == held_.size()) {
        held_ = {};
        held_next_ = 0;
    }
    fill(chunk, limits);
    size_.sequences += chunk.size();
    size_.residues += chunk.residue_count;
    return chunk;
}

std::optional<double> database_reader::progress() const {
    if (bytes_before_.empty()) {
        return std::nullopt;
    }
    const double in_current =
        reader_ ? reader_->progress().value_or(0) * (bytes_before_[current_ + 1] - bytes_before_[current_]) : 0;
    return (bytes_before_[current_] + in_current) / bytes_before_.back();
}

database_size pack_database(const std::vector<std::string>& paths, io::output_file& out, observer& listener) {
    database_reader database(paths, {.warn = [&](const std::string& message) { listener.warn(message); }});
    io::packed_writer writer(out);
    for (bool more = true; more;) {
        const io::sequence_chunk chunk = database.next({});
        writer.add(chunk);
        more = chunk.size() > 0;
    }
    return database.read_so_far();
}

}  // namespace swsearch
