#include "search/database/file_database.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "io/error.hpp"
#include "io/file_watch.hpp"
#include "io/hash.hpp"
#include "io/input_file.hpp"
#include "io/packed_writer.hpp"
#include "search/database/chunk_stream.hpp"
#include "search/query/letter_census.hpp"

namespace swsearch {
namespace {

class files_in_turn final : public io::sequence_reader {
public:
    files_in_turn(const std::vector<std::string>& paths, io::reader_options options)
        : paths_(paths),
          name_(paths == std::vector<std::string>{"-"} ? "standard input" : fmt::format("{}", fmt::join(paths, ", "))),
          options_(std::move(options)) {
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
            bytes_before_.push_back(bytes_before_.back() +
                                    static_cast<double>(std::filesystem::file_size(path, unknown)));
            sizes_known = sizes_known && !unknown;
        }
        if (!sizes_known) {
            bytes_before_.clear();
        }
    }

    /// A chunk ends with its file.
    io::sequence_chunk next(io::chunk_limits limits) override {
        for (; current_ < paths_.size(); ++current_) {
            const bool is_new = !reader_;
            if (is_new) {
                options_.file = current_;
                reader_ = io::open_sequences(paths_[current_], options_);
                census_ = paths_.size() > 1 ? std::optional(letter_census()) : std::nullopt;
            }
            io::sequence_chunk chunk = reader_->next(limits);
            require_one_kind(chunk);
            if (chunk.size() > 0) {
                return chunk;
            }
            if (is_new && paths_.size() > 1) {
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

    const std::vector<std::string>& paths_;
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

std::unique_ptr<io::sequence_reader> file_database::open(io::reader_options options) const {
    return std::make_unique<files_in_turn>(paths_, std::move(options));
}

std::uint64_t file_database::fingerprint(const std::stop_token& stop) const {
    std::uint64_t hash = 0;
    std::string block(std::size_t{1} << 20U, '\0');
    for (const std::string& path : paths_) {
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
        writer.add(chunk->sequences);
    }
    watch.require_unchanged();
    writer.add({});
    return chunks.size();
}

}  // namespace swsearch
