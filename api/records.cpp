#include "api/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "io/residues.hpp"

namespace swsearch {

std::size_t record_numbers::index_of(std::size_t record) const {
    return record + (std::ranges::upper_bound(records_before_, record) - records_before_.begin());
}

std::pair<io::sequence_chunk, record_numbers> view_records(std::span<const std::string_view> sequences,
                                                           std::string_view kind, std::size_t longest) {
    const auto headers = std::make_shared<std::deque<std::string>>();
    io::sequence_chunk chunk;
    record_numbers numbers;
    chunk.storage.push_back(headers);
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        const std::string_view letters = sequences[index];
        if (letters.size() > longest) {
            throw std::invalid_argument(
                fmt::format("{} {} is longer than the limit of {} residues", kind, index, longest));
        }
        if (!io::all_residues(letters)) {
            throw std::invalid_argument(
                fmt::format("{} {}: byte {} is neither a letter nor '*'", kind, index,
                            std::ranges::find_if_not(letters, io::is_residue) - letters.begin()));
        }
        if (chunk.first_non_nucleotide.empty() && !io::all_nucleotides(letters)) {
            chunk.first_non_nucleotide =
                fmt::format("{} {}: '{}'", kind, index, *std::ranges::find_if_not(letters, io::is_nucleotide));
        }
        if (letters.empty()) {
            numbers.skip(chunk.size());
        } else {
            chunk.add(headers->emplace_back(std::to_string(index)), letters);
        }
    }
    return {std::move(chunk), std::move(numbers)};
}

}  // namespace swsearch
