#include "search/query/mode.hpp"

#include <fmt/format.h>

#include <array>

#include "io/error.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

enum class verdict : std::uint8_t { protein, nucleotide, unsure };

/// A third of a protein's letters are no nucleotide codes, so a few dozen without any leave no doubt, however many
/// ambiguity codes there are. But a short peptide of low complexity can pass for either.
verdict classify(const io::sequence_chunk& chunk) {
    constexpr std::size_t letters_per_record = 100'000;
    io::sequence_chunk sample;
    std::size_t next = 0;
    sample.take_from(chunk, next, mode_sample);
    std::array<double, 256> counts{};
    for (const std::string_view residues : sample.residues) {
        for (const char letter : residues.substr(0, letters_per_record)) {
            ++counts[static_cast<unsigned char>(io::upper(letter))];
        }
    }
    const auto count = [&](std::string_view letters) {
        double sum = 0;
        for (const unsigned char letter : letters) {
            sum += counts[letter];
        }
        return sum;
    };
    const double bases = count("ACGTU");
    const double protein_only = count("EFIJLOPQZ*");
    const double known = bases + protein_only + count("RYKMSWBDHV");
    if (protein_only > 0.02 * known) {
        return verdict::protein;
    }
    const int kinds =
        std::ranges::count_if(std::array{"A", "C", "G", "TU"}, [&](auto base) { return count(base) > 0; });
    const bool varied = kinds >= 3 && (bases >= 0.9 * known || (known >= 60 && bases >= 0.25 * known));
    return varied ? verdict::nucleotide : bases < 0.5 * known ? verdict::protein : verdict::unsure;
}

}  // namespace

io::search_mode infer_mode(const io::sequence_chunk& queries, const io::sequence_chunk& database) {
    using enum verdict;
    const verdict query = classify(queries);
    const verdict target = classify(database);
    if (query == nucleotide) {
        return target == protein ? io::search_mode::blastx : io::search_mode::blastn;
    }
    if (target == nucleotide) {
        return query == protein ? io::search_mode::tblastn : io::search_mode::blastn;
    }
    return io::search_mode::blastp;
}

void require_nucleotides(const io::sequence_chunk& chunk, io::search_mode mode) {
    if (!chunk.first_non_nucleotide.empty()) {
        throw io::error(chunk.first_non_nucleotide + " is not a nucleotide code",
                        fmt::format("{} needs nucleotides here (--mode chooses another search)", io::name_of(mode)));
    }
}

}  // namespace swsearch
