#include "search/plan/method.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "align_kernels/scoring/matrices.hpp"
#include "io/residues.hpp"
#include "search/engine/engine.hpp"
#include "search/plan/matrix_file.hpp"
#include "search/request/settings.hpp"
#include "search/statistics/background.hpp"
#include "search/statistics/simulation.hpp"

namespace swsearch {
namespace {

using io::search_mode;

/// An option that would change nothing is more likely a mistake than meant.
void refuse_unused(const search_settings& settings, std::optional<io::report_needs> needs, search_mode mode) {
    const scoring_choice& choice = settings.scoring;
    const fit_rule fit = settings.limits.fit();
    const auto refuse = [mode](bool unused, std::string_view option) {
        if (unused) {
            throw usage_error(
                fmt::format("{} does not apply to {}; --mode chooses another search", option, io::name_of(mode)));
        }
    };
    if (choice.matrix && (choice.reward || choice.penalty || choice.linear_gaps) && mode == search_mode::blastn) {
        throw usage_error("--matrix takes the place of --reward and --penalty; give one or the other");
    }
    refuse(choice.reward && mode != search_mode::blastn, "--reward");
    refuse(choice.penalty && mode != search_mode::blastn, "--penalty");
    refuse(choice.strand != strands::both && mode == search_mode::blastp, "--strand");
    refuse(choice.query_code != 1 && mode != search_mode::blastx, "--query-gencode");
    refuse(choice.database_code != 1 && mode != search_mode::tblastn, "--db-gencode");
    refuse(fit.counts_edits() && mode != search_mode::blastn, "--max-edits");
    refuse(!fit.is_local() && mode != search_mode::blastn && mode != search_mode::blastp, "--align");
    if (fit.counts_edits() && !needs) {
        throw usage_error("--max-edits finds places, and does not go with every pair's score");
    }
    refuse(needs && needs->nucleotides && mode != search_mode::blastn, "this --outfmt");
    refuse(needs && needs->query_columns && mode == search_mode::blastx, "this --outfmt");
}

match_scores chosen_match(const scoring_choice& choice) {
    const match_scores usual;
    return {.reward = choice.reward.value_or(usual.reward), .penalty = choice.penalty.value_or(usual.penalty)};
}

scoring_scheme default_scheme(const scoring_choice& choice, search_mode mode, observer& listener) {
    const bool nucleotides = mode == search_mode::blastn;
    const gap_costs gaps = nucleotides ? gap_costs{.open = 5, .extend = 2} : gap_costs{.open = 11, .extend = 1};
    if (nucleotides && !choice.matrix) {
        return {.matrix = nucleotide_matrix(chosen_match(choice)), .gaps = gaps};
    }
    const std::string given = choice.matrix.value_or("BLOSUM62");
    const auto require_kind = [&](bool is_for_nucleotides) {
        if (is_for_nucleotides && !nucleotides && choice.mode) {
            listener.warn(fmt::format("'{}' is for nucleotides, and most amino acids get its lowest score", given));
        } else if (is_for_nucleotides != nucleotides) {
            throw usage_error(
                fmt::format("--matrix does not apply to {}, since '{}' is for {}; --mode chooses another search",
                            io::name_of(mode), given, is_for_nucleotides ? "nucleotides" : "proteins"));
        }
    };
    if (const auto scheme = protein_scheme(io::upper_case(given))) {
        require_kind(false);
        return *scheme;
    }
    if (std::error_code ignored; !std::filesystem::exists(given, ignored)) {
        throw usage_error(fmt::format("--matrix: '{}' is neither a file nor one of {}", given,
                                      fmt::join(protein_matrix_names(), ", ")));
    }
    const matrix_file read = read_matrix_file(given);
    require_kind(read.is_for_nucleotides);
    // DNA's usual costs suit a reward of 2, and with a higher one would leave no local statistics.
    const int factor = nucleotides && read.matrix.highest() > 2 ? read.matrix.highest() : 1;
    const auto scaled = [factor](int cost) { return std::min(gap_costs::largest, cost * factor); };
    return {.matrix = read.matrix, .gaps = {.open = scaled(gaps.open), .extend = scaled(gaps.extend)}};
}

bool agree_on(std::string_view letters, const substitution_matrix& one, const substitution_matrix& other) {
    return std::ranges::all_of(letters, [&](char a) {
        return std::ranges::all_of(letters, [&](char b) { return one.by_letter(a, b) == other.by_letter(a, b); });
    });
}

/// A file that scores the 20 amino acids as one of NCBI's matrices does has its parameters too.
std::optional<gumbel_parameters> published_for(const scoring_scheme& scheme) {
    for (const std::string_view name : protein_matrix_names()) {
        if (agree_on(background::amino_acids, protein_scheme(name).value().matrix, scheme.matrix)) {
            return published_parameters(name, scheme.gaps);
        }
    }
    return std::nullopt;
}

match_scores match_scores_of(const substitution_matrix& matrix) {
    return {.reward = matrix.by_letter('A', 'A'), .penalty = matrix.by_letter('A', 'C')};
}

void use_linear_gaps(search_method& method) {
    const auto [reward, penalty] = method.shown.scores;
    const int unit = 1 + reward % 2;
    const int extend = unit * reward / 2 - unit * penalty;
    if (extend > gap_costs::largest || unit * reward > gap_costs::largest) {
        throw usage_error("megablast's gap costs would pass the limit of 1,000,000 with that reward and penalty");
    }
    method.scheme = {.matrix = nucleotide_matrix({reward, penalty}, unit), .gaps = {.open = 0, .extend = extend}};
    method.shown.gaps = {};
    method.shown.score_unit = unit;
}

/// So has one that scores the four bases by a reward and a penalty.
std::optional<gumbel_parameters> published_for_bases(const scoring_scheme& scheme) {
    const match_scores scores = match_scores_of(scheme.matrix);
    return scores.reward > 0 && scores.penalty < 0 && agree_on("ACGT", scheme.matrix, nucleotide_matrix(scores))
               ? published_parameters(scores, scheme.gaps)
               : std::nullopt;
}

std::optional<gumbel_parameters> choose_parameters(const search_settings& settings, const io::report_needs& needs,
                                                   const search_method& method, engine& machine, observer& listener) {
    const hit_limits& limits = settings.limits;
    const auto is_finite = [](std::optional<double> limit) { return limit && !std::isinf(*limit); };
    // What the user asked for needs them. What is only a default gives way.
    const bool are_needed = needs.statistics || is_finite(limits.max_evalue) || limits.composition == true ||
                            limits.rank == rank_by::evalue || is_finite(limits.max_drop);
    if (!are_needed && limits.plain && limits.max_evalue) {
        return std::nullopt;
    }
    const bool nucleotides = method.mode == search_mode::blastn;
    auto parameters = settings.scoring.linear_gaps
                          ? published_for_linear_gaps(method.shown.scores, method.shown.score_unit)
                      : nucleotides ? published_for_bases(method.scheme)
                                    : published_for(method.scheme);
    if (parameters) {
        return parameters;
    }
    parameters = simulate_parameters(method.scheme, nucleotides, machine.simd(), machine.threads());
    if (parameters) {
        listener.note(
            fmt::format("NCBI has no parameters for this scoring; a simulation gives lambda {:.4g} and K {:.3g}",
                        parameters->lambda, parameters->k));
        return parameters;
    }
    const std::string reason =
        "there are no E-values for this scoring, because the scores of unrelated sequences grow with their length or "
        "do not vary";
    if (are_needed) {
        throw usage_error(reason +
                          ". Raise the costs of gaps or mismatches, or ask for raw scores with --outfmt \"6 qseqid "
                          "sseqid score\" and no --evalue");
    }
    if (!limits.max_evalue) {
        listener.warn(reason + ", so no E-value limit applies");
    }
    return std::nullopt;
}

}  // namespace

letter_range search_method::with_flanks(std::size_t length, int frame, letter_range range) const {
    const std::size_t flank = composition ? composition_rule::flank : 0;
    return {.begin = static_cast<std::uint32_t>(range.begin - std::min<std::size_t>(range.begin, flank)),
            .end = static_cast<std::uint32_t>(std::min(range.end + flank, targets.frame_length(length, frame)))};
}

frame_set target_frames(search_mode mode, const scoring_choice& choice) {
    return mode == search_mode::tblastn ? frame_set(choice.strand, genetic_code(choice.database_code)) : frame_set();
}

search_method choose_method(search_mode mode, const search_settings& settings, std::optional<io::report_needs> needs,
                            engine& machine, observer& listener) {
    refuse_unused(settings, needs, mode);
    const scoring_choice& choice = settings.scoring;
    search_method method{.mode = mode, .scheme = default_scheme(choice, mode, listener)};
    gap_costs& gaps = method.scheme.gaps;
    gaps = {.open = choice.gap_open.value_or(gaps.open), .extend = choice.gap_extend.value_or(gaps.extend)};
    method.shown = {.scores = match_scores_of(method.scheme.matrix), .gaps = gaps};
    if (choice.linear_gaps) {
        use_linear_gaps(method);
    }
    if (!settings.limits.fit().is_local() && method.scheme.matrix.letters() == substitution_matrix::max_letters) {
        throw usage_error("--align takes a matrix of at most 29 letters");
    }
    if (choice.mask_lower_case) {
        method.scheme.matrix.mask_lower_case();
    }
    if (mode == search_mode::blastn) {
        method.queries = frame_set(choice.strand, std::nullopt);
    } else if (mode == search_mode::blastx) {
        method.queries = frame_set(choice.strand, genetic_code(choice.query_code));
    }
    method.targets = target_frames(mode, choice);
    method.scores_by_context = settings.wants_context();
    if (const auto parameters = needs ? choose_parameters(settings, *needs, method, machine, listener) : std::nullopt) {
        method.significance.emplace(*parameters, mode, settings.limits.search_space);
        if (settings.limits.wants_composition()) {
            method.composition.emplace(method.scheme, mode == search_mode::blastn, *parameters);
        }
    }
    return method;
}

}  // namespace swsearch
