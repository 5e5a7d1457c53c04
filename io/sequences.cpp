#include "io/sequences.hpp"

#include "io/hash.hpp"

namespace swsearch::io {

void sequence_chunk::take_from(const sequence_chunk& source, std::size_t& next, chunk_limits limits) {
    storage.insert(storage.end(), source.storage.begin(), source.storage.end());
    if (first_non_nucleotide.empty()) {
        first_non_nucleotide = source.first_non_nucleotide;
    }
    const std::size_t begin = next;
    for (; next < source.size() && size() + next - begin < limits.sequences &&
           residue_count + header_bytes < limits.bytes;
         ++next) {
        header_bytes += source.headers[next].size();
        residue_count += source.residues[next].size();
    }
    headers.insert(headers.end(), source.headers.data() + begin, source.headers.data() + next);
    residues.insert(residues.end(), source.residues.data() + begin, source.residues.data() + next);
    for (std::size_t start = 0; stored_records run : source.unchecked) {
        const std::size_t from = std::max(start, begin);
        run.first += from - start;
        start += run.count;
        if (const std::size_t to = std::min(start, next); from < to) {
            run.count = to - from;
            unchecked.push_back(run);
        }
    }
}

void sequence_chunk::append(const sequence_chunk& source) {
    std::size_t next = 0;
    take_from(source, next, {.sequences = SIZE_MAX, .bytes = SIZE_MAX});
}

std::uint64_t sequence_chunk::hash() const {
    std::uint64_t so_far = 0;
    for (std::size_t record = 0; record < size(); ++record) {
        so_far = io::hash(residues[record], io::hash(headers[record], so_far));
    }
    return so_far;
}

}  // namespace swsearch::io
