// SAM, BAM and PAF. All read an alignment along the plus strand of the reference, which is the target except in
// format 17.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "io/bam/bam_blocks.hpp"
#include "io/bam/bam_codec.hpp"
#include "io/report/report_format.hpp"
#include "io/report/report_text.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

bool on_minus(const hit_row& hit) {
    return hit.target.frame < 0;
}

/// BAM has no U, X or I.
char sam_letter(char any_case) {
    const char letter = upper(any_case);
    return letter == 'U' ? 'T' : letter == 'X' || letter == 'I' ? 'N' : letter;
}

bool is_graphic(char byte) {
    return byte > ' ' && byte <= '~';
}

/// As samtools counts it: N matches nothing, not even N.
std::size_t edit_distance(const hit_row& hit) {
    std::size_t distance = 0;
    for (std::size_t i = 0; i < hit.length(); ++i) {
        distance += !hit.identical(i) || sam_letter(hit.query.aligned[i]) == 'N' ? 1 : 0;
    }
    return distance;
}

std::string sam_letters(std::string letters) {
    std::ranges::transform(letters, letters.begin(), sam_letter);
    return letters;
}

/// Puts the letters of a read that lie outside its alignment around a CIGAR, as clips of that kind.
std::string clipped(const std::string& operations, const hit_side& read, bool is_reversed, char kind) {
    const auto clip = [kind](std::size_t length) { return length == 0 ? "" : fmt::format("{}{}", length, kind); };
    const std::size_t before = std::min(read.start, read.end) - 1;
    const std::size_t after = read.length - std::max(read.start, read.end);
    return clip(is_reversed ? after : before) + operations + clip(is_reversed ? before : after);
}

sam_record unmapped_record(const query_report& query) {
    return {.name = std::string(id_of(query.header)),
            .flags = sam_flag::unmapped,
            .letters = sam_letters(std::string(query.letters))};
}

sam_record mapped_record(const hit_row& hit) {
    const bool minus = on_minus(hit);
    return {.name = std::string(id_of(hit.query.header)),
            .flags = (minus ? sam_flag::reversed : 0) | (hit.is_first ? 0 : sam_flag::secondary),
            .letters = sam_letters(minus ? reverse_complement(hit.query_letters) : std::string(hit.query_letters)),
            .target = id_of(hit.target.header),
            .position = std::min(hit.target.start, hit.target.end),
            .cigar = clipped(cigar(hit, minus), hit.query, minus, 'S'),
            .score = hit.score,
            .edit_distance = edit_distance(hit)};
}

class sam : public report_format {
public:
    [[nodiscard]] report_needs needs() const override {
        return {.statistics = false,
                .targets_first = true,
                .nucleotides = true,
                .distinct_names = true,
                .closes_every_shard = true};
    }

    [[nodiscard]] std::string query_objection(std::string_view id) const override {
        return id.size() > 254 || id.find('@') != std::string_view::npos || !std::ranges::all_of(id, is_graphic)
                   ? "SAM allows a query's name no '@', nothing but printable ASCII, and at most 254 characters"
                   : "";
    }

    [[nodiscard]] std::string target_objection(std::string_view id) const override {
        constexpr std::string_view forbidden = R"(\,"'`()[]{}<>)";
        return id.find_first_of(forbidden) != std::string_view::npos || id.starts_with('*') || id.starts_with('=') ||
                       !std::ranges::all_of(id, is_graphic)
                   ? fmt::format(
                         "SAM allows a target's name only printable ASCII, none of {}, and no * or = at its start",
                         forbidden)
                   : "";
    }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side> targets) const override {
        std::string text = "@HD\tVN:1.6\tSO:unsorted\tGO:query\n";
        for (const hit_side& target : targets) {
            text += fmt::format("@SQ\tSN:{}\tLN:{}\n", id_of(target.header), target.length);
        }
        return text + fmt::format("@PG\tID:swsearch\tPN:swsearch\tVN:{}\n", context.version);
    }

    [[nodiscard]] std::string before_hits(const report_context&, const query_report& query) const final {
        std::string out;
        if (query.hits.empty()) {
            append_record(out, unmapped_record(query));
        }
        return out;
    }

    void append(std::string& out, const hit_row& hit) const final { append_record(out, mapped_record(hit)); }

private:
    virtual void append_record(std::string& out, const sam_record& record) const {
        if ((record.flags & sam_flag::unmapped) != 0) {
            out += fmt::format("{}\t{}\t*\t0\t0\t*\t*\t0\t0\t{}\t*\n", record.name, record.flags, record.letters);
        } else {
            out += fmt::format("{}\t{}\t{}\t{}\t255\t{}\t*\t0\t0\t{}\t*\tAS:i:{}\tNM:i:{}\n", record.name, record.flags,
                               record.target, record.position, record.cigar, record.letters, record.score,
                               record.edit_distance);
        }
    }
};

class bam final : public sam {
public:
    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side> targets) const override {
        const std::string text = sam::opening(context, targets);
        std::string header(bam_magic);
        append_little_endian(header, text.size(), 4);
        header += text;
        append_little_endian(header, targets.size(), 4);
        target_numbers_.clear();
        for (const hit_side& target : targets) {
            const std::string_view id = id_of(target.header);
            target_numbers_.emplace(id, static_cast<std::int32_t>(target_numbers_.size()));
            append_little_endian(header, id.size() + 1, 4);
            header.append(id).push_back('\0');
            append_little_endian(header, target.length, 4);
        }
        return sealed(std::move(header));
    }

    [[nodiscard]] std::string sealed(std::string run) const override {
        std::string blocks;
        append_bgzf(blocks, run);
        return blocks;
    }

    [[nodiscard]] std::string closing(const report_context&) const override { return std::string(bgzf_end); }

private:
    void append_record(std::string& out, const sam_record& record) const override {
        const auto found = target_numbers_.find(record.target);
        out += encode_bam(record, found == target_numbers_.end() ? -1 : found->second);
    }

    /// Set by opening(), before any record is formatted. So this format serves one search at a time.
    mutable std::map<std::string, std::int32_t, std::less<>> target_numbers_;
};

/// Its reads are the targets unless SR is given, and their letters are there only with SQ.
class blast_sam final : public report_format {
public:
    explicit blast_sam(std::string_view specifiers) {
        for (const std::string& word : split_words(specifiers)) {
            if (word != "SQ" && word != "SR") {
                throw std::invalid_argument(fmt::format("format 17 takes SQ and SR, and not '{}'", word));
            }
            (word == "SQ" ? has_letters_ : reads_are_queries_) = true;
        }
    }

    [[nodiscard]] report_needs needs() const override {
        return {.targets_first = true,
                .lists_queries = !reads_are_queries_,
                .nucleotides = true,
                .closes_every_shard = true};
    }

    [[nodiscard]] std::string opening(const report_context&, std::span<const hit_side> references) const override {
        // BLAST+ claims an order by coordinate that its records do not have.
        std::string text = fmt::format("@HD\tVN:1.2\tGO:{}\n", reads_are_queries_ ? "query" : "reference");
        for (const hit_side& side : references) {
            text += fmt::format("@SQ\tSN:{}\tLN:{}\n", name_of(side, !reads_are_queries_), side.length);
        }
        return text + fmt::format("@PG\tID:0\tVN:{}\tPN:blastn\n", blast_interface_version);
    }

    void append(std::string& out, const hit_row& hit) const override {
        const hit_side& read = reads_are_queries_ ? hit.query : hit.target;
        const hit_side& reference = reads_are_queries_ ? hit.target : hit.query;
        const bool is_turned = reads_are_queries_ && on_minus(hit);
        std::string operations = cigar(hit, is_turned);
        for (char& kind : operations) {
            kind = reads_are_queries_ ? kind : kind == 'I' ? 'D' : kind == 'D' ? 'I' : kind;
        }
        std::string letters = read.aligned;
        std::erase(letters, '-');
        // As in BLAST+, NM counts only the letters in gaps, and PI leaves them out.
        const hit_counts counts(hit);
        out += fmt::format(
            "{}\t{}\t{}\t{}\t255\t{}\t*\t0\t0\t{}\t*\tAS:i:{}\tEV:f:{:g}\tNM:i:{}\tPI:f:{:.2f}\tBS:f:{:g}\n",
            name_of(read, reads_are_queries_), on_minus(hit) ? sam_flag::reversed : 0,
            name_of(reference, !reads_are_queries_), std::min(reference.start, reference.end),
            clipped(operations, read, on_minus(hit), 'H'),
            has_letters_ ? sam_letters(is_turned ? reverse_complement(letters) : letters) : "*", hit.score, hit.evalue,
            counts.gaps,
            100.0 * static_cast<double>(counts.identities) / static_cast<double>(hit.length() - counts.gaps), hit.bits);
    }

private:
    static std::string name_of(const hit_side& side, bool is_query) {
        const defline entry = deflines_of(side.header).front();
        if (is_query || entry.has_parsed_id) {
            return query_name(side.number, side.header).id;
        }
        return entry.stored_id.empty()
                   ? fmt::format("Subject_{}", side.number + 1)
                   : fmt::format("BL_ORD_ID:{}", entry.stored_id.substr(entry.stored_id.rfind('|') + 1));
    }

    bool has_letters_ = false;
    bool reads_are_queries_ = false;
};

class paf final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {.statistics = false, .nucleotides = true}; }

    void append(std::string& out, const hit_row& hit) const override {
        const std::size_t distance = edit_distance(hit);
        out += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t255\tNM:i:{}\tAS:i:{}\ttp:A:{}\tcg:Z:{}\n",
                           id_of(hit.query.header), hit.query.length, hit.query.start - 1, hit.query.end,
                           on_minus(hit) ? '-' : '+', id_of(hit.target.header), hit.target.length,
                           std::min(hit.target.start, hit.target.end) - 1, std::max(hit.target.start, hit.target.end),
                           hit.length() - distance, hit.length(), distance, hit.score, hit.is_first ? 'P' : 'S',
                           cigar(hit, on_minus(hit)));
    }
};

}  // namespace

std::unique_ptr<report_format> sam_format() {
    return std::make_unique<sam>();
}

std::unique_ptr<report_format> blast_sam_format(std::string_view specifiers) {
    return std::make_unique<blast_sam>(specifiers);
}

std::unique_ptr<report_format> bam_format() {
    return std::make_unique<bam>();
}

std::unique_ptr<report_format> paf_format() {
    return std::make_unique<paf>();
}

}  // namespace swsearch::io
