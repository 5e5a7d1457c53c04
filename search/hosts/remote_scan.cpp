#include "search/hosts/remote_scan.hpp"

#include <memory>

#include "scheduler/message.hpp"
#include "search/mode.hpp"

namespace swsearch {
namespace {

using scheduling::message_reader;
using scheduling::message_writer;

std::vector<std::string_view> unpack_sequences(std::span<const std::byte> packed) {
    std::vector<std::string_view> sequences;
    for (message_reader bytes({reinterpret_cast<const char*>(packed.data()), packed.size()}); !bytes.at_end();) {
        sequences.push_back(bytes.get_text());
    }
    return sequences;
}

}  // namespace

scheduling::region pack_sequences(std::span<const std::string_view> sequences) {
    std::size_t size = 0;
    for (const std::string_view letters : sequences) {
        size += sizeof(std::uint64_t) + letters.size();
    }
    message_writer bytes;
    bytes.reserve(size);
    for (const std::string_view letters : sequences) {
        bytes.put_list(letters);
    }
    const auto packed = std::make_shared<const std::string>(bytes.take());
    return scheduling::array<const char>(*packed, packed).whole();
}

void target_source::read(std::span<const std::string_view> residues, std::span<const io::stored_records> stored,
                         const part_plan& part, scan_input& input) const {
    if (!stored.empty()) {
        input.loaded = shared->load(stored);
        if (has_nucleotide_targets(mode)) {
            require_nucleotides(input.loaded, mode);
        }
        residues = input.loaded.residues;
    }
    part.read(residues, frames, input);
}

std::string describe_scan(std::span<const int> floors, std::span<const io::stored_records> stored,
                          const part_plan& part) {
    return message_writer().put_list(floors).put_list(stored).put(part.is_whole).put_list(part.segments).take();
}

scheduling::relayed_task rebuild_scan(std::string_view description, const target_source& source,
                                      const std::vector<worker>& workers) {
    const auto prepare = [text = std::string(description), source](const scheduling::context& here) {
        message_reader message(text);
        scan_input input{.queries = unpack_sequences(here.regions[0]), .floors = message.get_list<int>()};
        const auto stored = message.get_list<io::stored_records>();
        const part_plan part{.is_whole = message.get<bool>(), .segments = message.get_list<part_plan::segment>()};
        source.read(unpack_sequences(stored.empty() ? here.regions[1] : std::span<std::byte>()), stored, part, input);
        return input;
    };
    const auto scan = std::make_shared<scan_state>(scan_state{.prepare = prepare});
    return {.stages = scan_stages(scan, workers),
            .answer = [scan] { return message_writer().put_list(scan->pairs).take(); }};
}

std::vector<found_pair> read_answer(std::string_view answer) {
    return message_reader(answer).get_list<found_pair>();
}

}  // namespace swsearch
