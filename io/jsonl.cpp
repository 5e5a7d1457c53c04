// One JSON object for each hit, with the table's column names as keys.
#include <nlohmann/json.hpp>

#include "io/deflines.hpp"
#include "io/report_text.hpp"

namespace swsearch::io {
namespace {

class jsonl final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {}; }

    void append(std::string& out, const hit_row& hit) const override {
        nlohmann::ordered_json object;
        for (const auto& [prefix, side] :
             {std::pair<std::string, const hit_side*>{"q", &hit.query}, {"s", &hit.target}}) {
            const defline entry = deflines_of(side->header).front();
            object[prefix + "seqid"] = entry.id;
            object[prefix + "title"] = spaced_title(entry.title);
            object[prefix + "len"] = side->length;
            object[prefix + "start"] = side->start;
            object[prefix + "end"] = side->end;
            object[prefix + "frame"] = side->frame;
            object[prefix + "seq"] = side->aligned;
        }
        const hit_counts counts(hit);
        object["score"] = hit.score;
        object["bitscore"] = hit.bits;
        object["evalue"] = hit.evalue;
        object["length"] = hit.length();
        object["pident"] = 100.0 * static_cast<double>(counts.identities) / static_cast<double>(hit.length());
        object["nident"] = counts.identities;
        object["positive"] = counts.positives;
        object["mismatch"] = hit.length() - counts.identities - counts.gaps;
        object["gapopen"] = counts.gap_runs;
        object["gaps"] = counts.gaps;
        object["cigar"] = cigar(hit);
        out.append(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)).push_back('\n');
    }
};

}  // namespace

std::unique_ptr<report_format> jsonl_format() {
    return std::make_unique<jsonl>();
}

}  // namespace swsearch::io
