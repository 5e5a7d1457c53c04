#include "search/database/edited_records.hpp"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "io/blast/header_decoder.hpp"
#include "io/block_reader.hpp"
#include "io/deflines.hpp"
#include "io/error.hpp"

namespace swsearch {
namespace {

class editing_reader final : public io::block_reader {
public:
    editing_reader(std::unique_ptr<io::sequence_reader> source, const record_edits& edits, io::reader_options options)
        : source_(std::move(source)), edits_(edits), options_(std::move(options)) {}

    [[nodiscard]] std::optional<double> progress() const override { return source_->progress(); }
    [[nodiscard]] const std::string& name() const override { return source_->name(); }

private:
    std::optional<io::sequence_chunk> next_block() override {
        const io::sequence_chunk all = source_->next({});
        if (all.size() == 0) {
            account_for_short_records();
            return std::nullopt;
        }
        const auto headers = std::make_shared<std::deque<std::string>>();
        io::sequence_chunk changed;
        changed.storage = all.storage;
        changed.storage.push_back(headers);
        const letter_range part = edits_.part.value_or(letter_range{.begin = 0, .end = UINT32_MAX});
        for (std::size_t record = 0; record < all.size(); ++record) {
            const std::string_view whole = all.residues[record];
            if (whole.size() <= part.begin) {
                ++too_short_;
                continue;
            }
            std::string& header = headers->emplace_back();
            if (edits_.parses_ids && io::header_line(all.headers[record]) == all.headers[record]) {
                io::blast::append_parsed_header(header, all.headers[record]);
            } else {
                header = all.headers[record];
            }
            const std::string_view searched = whole.substr(part.begin, part.size());
            if (searched.size() < whole.size()) {
                header += header.empty() ? io::id_of(header) : "";
                io::append_cut(header, {.before = part.begin, .after = whole.size() - part.begin - searched.size()});
            }
            changed.add(header, searched);
        }
        records_ += all.size();
        return changed;
    }

    void account_for_short_records() const {
        if (too_short_ == 0) {
            return;
        }
        const std::string cause = fmt::format("{} of its {} sequences end before letter {}", too_short_, records_,
                                              edits_.part.value().begin + 1);
        if (too_short_ == records_) {
            throw io::error(name(), cause + ", where the search was to start");
        }
        options_.warn(fmt::format("{}: {}, and are left out", name(), cause));
    }

    std::unique_ptr<io::sequence_reader> source_;
    record_edits edits_;
    io::reader_options options_;
    std::uint64_t records_ = 0;
    std::uint64_t too_short_ = 0;
};

}  // namespace

std::unique_ptr<io::sequence_reader> edited(std::unique_ptr<io::sequence_reader> source, const record_edits& edits,
                                            io::reader_options options) {
    return std::make_unique<editing_reader>(std::move(source), edits, std::move(options));
}

}  // namespace swsearch
