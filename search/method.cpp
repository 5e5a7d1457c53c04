#include "search/method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "align_kernels/protein_matrices.hpp"
#include "io/text.hpp"
#include "search/matrix_file.hpp"
#include "search/statistics/simulation.hpp"
#include "search/usage_error.hpp"
#include "search/workers.hpp"

namespace swsearch {
namespace {

using io::program;

/// An option that would change nothing is more likely a mistake than meant.
void refuse_unused(const search_options& options, program mode) {
    const scoring_choice& choice = options.scoring;
    const auto refuse = [mode](bool unused, std::string_view option) {
        if (unused) {
            throw usage_error(
                fmt::format("{} does not apply to {}; --mode chooses another search", option, io::name_of(mode)));
        }
    };
    refuse(choice.matrix && mode == program::blastn, "--matrix");
    refuse(choice.reward && mode != program::blastn, "--reward");
    refuse(choice.penalty && mode != program::blastn, "--penalty");
    refuse(choice.strand != strands::both && mode == program::blastp, "--strand");
    refuse(choice.query_code != 1 && mode != program::blastx, "--query-gencode");
    refuse(choice.database_code != 1 && mode != program::tblastn, "--db-gencode");
    refuse(options.report && options.report->needs().nucleotides && mode != program::blastn, "this --outfmt");
}

match_scores chosen_match(const scoring_choice& choice) {
    const match_scores usual;
    return {.reward = choice.reward.value_or(usual.reward), .penalty = choice.penalty.value_or(usual.penalty)};
}

scoring_scheme default_scheme(const scoring_choice& choice, program mode) {
    if (mode == program::blastn) {
        return {.matrix = nucleotide_matrix(chosen_match(choice)), .gaps = {.open = 5, .extend = 2}};
    }
    const std::string given = choice.matrix.value_or("BLOSUM62");
    if (const auto scheme = protein_scheme(io::upper_case(given))) {
        return *scheme;
    }
    if (std::error_code ignored; !std::filesystem::exists(given, ignored)) {
        throw usage_error(fmt::format("--matrix: '{}' is neither a file nor one of {}", given,
                                      fmt::join(protein_matrix_names(), ", ")));
    }
    return {.matrix = read_matrix_file(given), .gaps = {.open = 11, .extend = 1}};
}

/// A file that scores the 20 amino acids as one of NCBI's matrices does has its parameters too.
std::optional<gumbel_parameters> published_for(const scoring_scheme& scheme) {
    constexpr std::string_view letters = "ARNDCQEGHILKMFPSTWYV";
    for (const std::string_view name : protein_matrix_names()) {
        const substitution_matrix known = protein_scheme(name).value().matrix;
        if (std::ranges::all_of(letters, [&](char a) {
                return std::ranges::all_of(
                    letters, [&](char b) { return known.by_letter(a, b) == scheme.matrix.by_letter(a, b); });
            })) {
            return published_parameters(name, scheme.gaps);
        }
    }
    return std::nullopt;
}

std::optional<statistics> choose_statistics(const search_options& options, const search_method& method,
                                            observer& listener) {
    const std::optional<double> limit = options.filter.max_evalue;
    if (!options.report || (!options.report->needs().statistics && limit && std::isinf(*limit))) {
        return std::nullopt;
    }
    const bool nucleotides = method.mode == program::blastn;
    auto parameters = nucleotides ? published_parameters(chosen_match(options.scoring), method.scheme.gaps)
                                  : published_for(method.scheme);
    if (parameters) {
        return statistics(*parameters, method.mode);
    }
    parameters =
        simulate_parameters(method.scheme, nucleotides, choose_simd(options.devices.simd), options.devices.threads);
    if (parameters) {
        listener.note(
            fmt::format("NCBI has no parameters for this scoring; a simulation gives lambda {:.4g} and K {:.3g}",
                        parameters->lambda, parameters->k));
        return statistics(*parameters, method.mode);
    }
    const std::string reason =
        "there are no E-values for this scoring, because the scores of unrelated sequences grow with their length or "
        "do not vary";
    if (options.report->needs().statistics || limit) {
        throw usage_error(reason +
                          ". Raise the costs of gaps or mismatches, or ask for raw scores with --outfmt \"6 qseqid "
                          "sseqid score\" and no --evalue");
    }
    listener.warn(reason + ", so no E-value limit applies");
    return std::nullopt;
}

}  // namespace

reading target_reading(program mode, const scoring_choice& choice) {
    return mode == program::tblastn ? reading(choice.strand, genetic_code(choice.database_code)) : reading();
}

search_method choose_method(const search_options& options, program mode, observer& listener) {
    refuse_unused(options, mode);
    const scoring_choice& choice = options.scoring;
    search_method method{.mode = mode, .scheme = default_scheme(choice, mode)};
    gap_costs& gaps = method.scheme.gaps;
    gaps = {.open = choice.gap_open.value_or(gaps.open), .extend = choice.gap_extend.value_or(gaps.extend)};
    if (choice.mask_lower_case) {
        method.scheme.matrix.mask_lower_case();
    }
    if (mode == program::blastn) {
        method.queries = reading(choice.strand, std::nullopt);
    } else if (mode == program::blastx) {
        method.queries = reading(choice.strand, genetic_code(choice.query_code));
    }
    method.targets = target_reading(mode, choice);
    method.significance = choose_statistics(options, method, listener);
    return method;
}

}  // namespace swsearch
