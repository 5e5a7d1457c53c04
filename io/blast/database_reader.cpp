#include "io/blast/database_reader.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "io/background.hpp"
#include "io/blast/header_decoder.hpp"
#include "io/blast/volume.hpp"
#include "io/block_reader.hpp"
#include "io/error.hpp"
#include "io/huge_pages.hpp"

namespace swsearch::io::blast {
namespace {

/// Unlike a string it is not filled first.
std::shared_ptr<char> uninitialised(std::size_t bytes) {
    return {huge_page_allocator<char>().allocate(bytes),
            [bytes](char* memory) { huge_page_allocator<char>().deallocate(memory, bytes); }};
}

bool is_model(const defline& entry) {
    const std::string_view start = entry.accession.substr(0, 3);
    return start == "XP_" || start == "XM_" || start == "XR_";
}

/// With lists of both GIs and IDs, the record must be on both, and the entry on either.
bool is_on_lists(const subset& part, std::span<const defline> entries, std::size_t own) {
    if (!part.gis || !part.ids) {
        return (!part.gis || part.gis->has(entries[own])) && (!part.ids || part.ids->has(entries[own]));
    }
    const auto has_record = [&](const id_list& list) {
        return std::ranges::any_of(entries, [&](const defline& entry) { return list.has(entry); });
    };
    return (part.gis->has(entries[own]) && has_record(*part.ids)) ||
           (part.ids->has(entries[own]) && has_record(*part.gis));
}

/// Consecutive records of a volume.
struct record_run {
    std::shared_ptr<const volume> files;
    const std::vector<route>* routes;
    std::uint64_t first;          ///< within the volume
    std::uint64_t first_ordinal;  ///< among all volumes
    std::vector<record_place> places;
};

/// Makes the chosen records of a run, those without residues too.
class run_decoder {
public:
    explicit run_decoder(const record_run& run) : run_(run) {}

    /// The headers come first, since they decide which records stay and so how much room the block needs.
    sequence_chunk decode() {
        const volume& files = *run_.files;
        std::vector<std::pair<const record_place*, std::size_t>> kept;
        kept.reserve(run_.places.size());
        headers_.reserve(run_.places.back().header - run_.places.front().header);
        std::size_t room = 0;
        for (std::size_t i = 0; i + 1 < run_.places.size(); ++i) {
            if (const std::size_t start = headers_.size(); append_chosen_entries(i)) {
                kept.emplace_back(&run_.places[i], headers_.size() - start);
                room += files.room_for(&run_.places[i]);
            }
        }

        const std::shared_ptr<char> storage = uninitialised(headers_.size() + room);
        const char* header = storage.get();
        char* letters = std::ranges::copy(headers_, storage.get()).out;
        sequence_chunk block;
        block.storage.push_back(storage);
        block.headers.reserve(kept.size());
        block.residues.reserve(kept.size());
        for (file_window sequences; const auto& [place, header_bytes] : kept) {
            const std::size_t length = files.read_letters(place, letters, sequences);
            block.add({header, header_bytes}, {letters, length});
            header += header_bytes;
            letters += length;
        }
        return block;
    }

private:
    /// False if none of the record's entries is chosen.
    bool append_chosen_entries(std::size_t record) {
        const std::uint64_t ordinal = run_.first_ordinal + record;
        const std::uint64_t bit = run_.first + record;
        const auto has_record = [&](const std::shared_ptr<const subset>& part) {
            const std::optional<std::string>& mask = part->mask;
            return ordinal >= part->first && ordinal < part->end &&
                   (!mask || (bit / 8 < mask->size() && ((*mask)[bit / 8] & 0x80 >> bit % 8) != 0));
        };
        open_routes_.clear();
        for (const route& way : *run_.routes) {
            if (std::ranges::all_of(way, has_record)) {
                open_routes_.push_back(&way);
            }
        }
        if (open_routes_.empty()) {
            return false;
        }
        const std::vector<defline>& entries =
            decoder_.decode(run_.files->header(&run_.places[record], window_), ordinal, run_.files->header_path());
        if (open_routes_.front()->empty()) {
            append_header(headers_, entries);
            return true;
        }
        chosen_.clear();
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const auto has_entry = [&](const std::shared_ptr<const subset>& part) {
                return (part->membership_bit == 0 || decoder_.is_member(i, part->membership_bit)) &&
                       !(part->leaves_models_out && is_model(entries[i])) && is_on_lists(*part, entries, i) &&
                       (!part->taxa || part->taxa->has(entries[i]));
            };
            if (std::ranges::any_of(open_routes_, [&](auto* way) { return std::ranges::all_of(*way, has_entry); })) {
                chosen_.push_back(entries[i]);
            }
        }
        if (!chosen_.empty()) {
            append_header(headers_, chosen_);
        }
        return !chosen_.empty();
    }

    const record_run& run_;
    std::string headers_;
    file_window window_;
    header_decoder decoder_;
    std::vector<const route*> open_routes_;
    std::vector<defline> chosen_;
};

/// One thread cannot decode as fast as a GPU searches, so a few runs are decoded at once, ahead of the caller.
class volume_reader final : public block_reader {
public:
    volume_reader(const volume_set& set, reader_options options) : set_(set), options_(std::move(options)) {
        for (const chosen_volume& chosen : set.volumes) {
            total_ += static_cast<double>(chosen.residues);
        }
    }

    [[nodiscard]] std::optional<double> progress() const override {
        return total_ > 0 ? std::min((passed_ - share_waiting() * last_passed_) / total_, 1.0) : 1;
    }

    [[nodiscard]] const std::string& name() const override { return set_.name; }

private:
    static constexpr std::size_t run_records = 16384;
    static constexpr std::size_t run_bytes = std::size_t{4} << 20U;
    static constexpr std::size_t runs_ahead = 4;

    struct started_run {
        std::future<sequence_chunk> block;
        std::size_t residues;                    ///< chosen or not; perhaps a few too many
        std::shared_ptr<const volume> finished;  ///< if it is the last of a volume
    };

    std::optional<sequence_chunk> next_block() override {
        if (options_.stop.stop_requested()) {
            throw error(name(), "reading was abandoned");
        }
        while (current_ < set_.volumes.size() && started_.size() < runs_ahead &&
               residues_ahead_ < runs_ahead * run_bytes) {
            start_run();
        }
        if (started_.empty()) {
            warn_at_end();
            return std::nullopt;
        }
        started_run run = std::move(started_.front());
        started_.pop_front();
        residues_ahead_ -= run.residues;
        passed_ += last_passed_ = static_cast<double>(run.residues);
        sequence_chunk block = run.block.get();
        volume_records_ += block.size();
        volume_residues_ += block.residue_count;
        all_residues_ += block.residue_count;
        if (const auto& whole = run.finished) {
            if (volume_records_ == whole->records() && volume_residues_ != whole->residues()) {
                refuse_damaged(whole->index_path(), "its count of residues is not that of the sequences");
            }
            volume_records_ = volume_residues_ = 0;
        }
        check_lengths(block);
        return block;
    }

    void start_run() {
        const chosen_volume& chosen = set_.volumes[current_];
        if (!volume_) {
            volume_ = std::make_shared<const volume>(chosen.stem, set_.nucleotides);
            next_ = 0;
        }
        std::vector<record_place> places =
            volume_->places(next_, std::min<std::uint64_t>(run_records, volume_->records() - next_));
        std::size_t count = 0;
        std::size_t residues = 0;
        for (; count + 1 < places.size(); ++count) {
            const std::size_t with_next = residues + volume_->room_for(&places[count]);
            if (count > 0 && with_next + (places[count + 1].header - places[0].header) > run_bytes) {
                break;
            }
            residues = with_next;
        }
        places.resize(count + 1);
        auto decode = [run = record_run{volume_, &chosen.routes, next_, next_ordinal_, std::move(places)}] {
            return run_decoder(run).decode();
        };
        next_ += count;
        next_ordinal_ += count;
        residues_ahead_ += residues;
        const bool is_last = next_ == volume_->records();
        const bool is_small = residues < run_bytes / 64;
        started_.push_back({in_background(std::move(decode), is_small ? std::launch::deferred : std::launch::async),
                            residues, is_last ? std::exchange(volume_, nullptr) : nullptr});
        current_ += is_last ? 1 : 0;
    }

    /// Drops the records that have no residues.
    void check_lengths(sequence_chunk& block) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < block.size(); ++i) {
            const std::string_view header = block.headers[i];
            if (block.residues[i].size() > options_.longest) {
                throw error(name(), "record '" + std::string(id_of(header)) + "': it is longer than the limit of " +
                                        std::to_string(options_.longest) + " residues");
            }
            if (!block.residues[i].empty()) {
                block.headers[kept] = header;
                block.residues[kept++] = block.residues[i];
                continue;
            }
            block.header_bytes -= header.size();
            if (empty_records_++ == 0) {
                first_empty_ = id_of(header);
            }
        }
        block.headers.resize(kept);
        block.residues.resize(kept);
    }

    void warn_at_end() const {
        if (empty_records_ > 0) {
            options_.warn(name() + ": " + std::to_string(empty_records_) + " records, starting with '" + first_empty_ +
                          "', have no residues and are skipped");
        }
        if (const std::uint64_t stated = set_.stated_residues.value_or(0); stated != 0 && stated != all_residues_) {
            options_.warn(name() + ": the alias has " + std::to_string(all_residues_) + " residues but states " +
                          std::to_string(stated) + "; E-values assume the latter only if it is given as --dbsize");
        }
    }

    const volume_set& set_;
    reader_options options_;

    // Where runs are started.
    std::size_t current_ = 0;
    std::shared_ptr<const volume> volume_;
    std::uint64_t next_ = 0;
    std::uint64_t next_ordinal_ = 0;
    std::deque<started_run> started_;
    std::size_t residues_ahead_ = 0;

    // What has come of them.
    std::uint64_t volume_records_ = 0;
    std::uint64_t volume_residues_ = 0;
    std::uint64_t all_residues_ = 0;
    std::uint64_t empty_records_ = 0;
    std::string first_empty_;
    double total_ = 0;  ///< residues, chosen or not, as are the next two
    double passed_ = 0;
    double last_passed_ = 0;
};

}  // namespace

std::unique_ptr<sequence_reader> open_volumes(const volume_set& set, reader_options options) {
    return std::make_unique<volume_reader>(set, std::move(options));
}

}  // namespace swsearch::io::blast
