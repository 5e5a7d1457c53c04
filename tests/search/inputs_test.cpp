// Matrix files, genetic codes, and the inferred mode.
#include <gmock/gmock.h>

#include "align_kernels/scoring/matrices.hpp"
#include "io/error.hpp"
#include "search/letters/frames.hpp"
#include "search/plan/matrix_file.hpp"
#include "search/plan/queries.hpp"
#include "tests/support/files.hpp"
#include "tests/support/recorder.hpp"

namespace swsearch::test {
namespace {

TEST(MatrixFile, TakesColumnsByLabelAndRowsAsTheQuerys) {
    const scratch directory;
    for (const std::string_view text : {"# a comment\n  * C A\nA -9 2 5\n* 1 -9 -9\nC -9 7 -3\n",
                                        "\xef\xbb\xbf,*,c,a\r\na,-9.00,+2,5.0\r\n*,1,-9,-9\r\n\r\nc,-9,7,-3"}) {
        const substitution_matrix matrix = read_matrix_file(directory.write("m", text)).matrix;
        EXPECT_EQ(matrix.by_letter('A', 'C'), 2);
        EXPECT_EQ(matrix.by_letter('C', 'A'), -3);
        EXPECT_EQ(matrix.by_letter('*', '*'), 1);
        EXPECT_EQ(matrix.by_letter('U', 'C'), 7);
        EXPECT_EQ(matrix.by_letter('W', 'W'), -9);
    }
}

TEST(MatrixFile, NamesTheLineAndTheCause) {
    const scratch directory;
    for (const auto& example : std::initializer_list<std::pair<std::string, std::string>>{
             {"A C\nA 1\n", "m:2: the row for 'A' has 1 scores"},
             {"A C\nA 1 0.5\n", "m:2: '0.5' is not a whole number"},
             {"A C\nA 1 0\n", "no row for 'C'"},
             {"A A\n", "m:1: there are two columns"},
             {"My matrix\nA\nA 1\n", "m:1: expected a letter"},
             {"", "no matrix"}}) {
        EXPECT_THAT([&] { return read_matrix_file(directory.write("m", example.first)); },
                    testing::ThrowsMessage<io::error>(testing::HasSubstr(example.second)));
    }
}

TEST(NucleotideMatrix, ScoresAmbiguityCodesAsBlastnDoes) {
    const substitution_matrix matrix = nucleotide_matrix({});
    EXPECT_EQ(matrix.by_letter('A', 'R'), -1);
    EXPECT_EQ(matrix.by_letter('A', 'Y'), -3);
    EXPECT_EQ(matrix.by_letter('N', 'X'), -2);
    EXPECT_EQ(matrix.by_letter('u', 'T'), 2);
}

TEST(GeneticCode, TranslatesAmbiguityCaseAndBothStrands) {
    EXPECT_EQ(genetic_code(1).translate("AUGTGAGCNRAYSARMTTNNNTgGA", false), "M*ABZJXw");
    EXPECT_EQ(genetic_code(2).translate("TGAAGA", false), "W*");
    EXPECT_EQ(genetic_code(1).translate("GCCACAT", true), "MW");
}

/// A question mark stands for a warning.
TEST(Mode, IsInferredFromTheLettersWithAWarningForACloseCall) {
    const auto mode = [](std::string_view query, std::string_view target, std::optional<io::search_mode> given = {}) {
        io::sequence_chunk queries;
        io::sequence_chunk targets;
        for (const std::string_view record : {query.substr(0, query.find(' ')), query.substr(query.find(' ') + 1)}) {
            queries.add("q", record);
        }
        targets.add("t", target);
        std::string mark;
        warning_observer listener([&](const std::string&) { mark = "?"; });
        return std::string(io::name_of(settle_mode(given, queries,
                                                   {targets.headers, targets.residues, kind_of(targets)}, listener)))
            .append(mark);
    };
    constexpr std::string_view protein = "MKVLAAGIWEDFPQ";
    constexpr std::string_view dna = "acgtnnnnnnnnnnnnnnnnnnnnacgttagc";
    constexpr std::string_view vague_rna = "ARYUKMGSWCBDUHVARYUKMGSWCBDUHVARYUKMGSWCBDUHVARYUKMGSWCBDUHVAGCU";
    EXPECT_EQ(mode(protein, protein), "blastp");
    EXPECT_EQ(mode(dna, protein), "blastx");
    EXPECT_EQ(mode(protein, dna), "tblastn");
    EXPECT_EQ(mode(protein, std::string(300'000, 'N') + "ACGTTGCATTACA"), "tblastn");
    EXPECT_EQ(mode(protein, std::string(300, 'N')), "tblastn");
    EXPECT_EQ(mode("GGACTACNVGGGTWTCTAAT", protein), "blastx");
    EXPECT_EQ(mode("GTGICAGCIGCCGCGGTIA", dna), "blastn");
    EXPECT_EQ(mode("GGIGCIGGIAARACIYT", dna), "blastn?");
    EXPECT_EQ(mode("FAMGTGCCAGCAGCCGCGGTAABHQ", dna), "tblastn?");
    EXPECT_EQ(mode(vague_rna, vague_rna), "blastn?");
    EXPECT_EQ(mode("AAAAAAAA", dna), "blastn?");
    EXPECT_EQ(mode("AAAAAAAA", protein), "blastp?");
    EXPECT_EQ(mode("ACACACACACACACAC", "ACACACACACACACAC"), "blastn?");
    EXPECT_EQ(mode("MKVLWEDFPQMKVLWEDFPQMKVLWEDFPQ GTGCCAGCAGCCGCGGTAA", protein), "blastp?");
    EXPECT_EQ(mode("AAAAAAAA", protein, io::search_mode::blastp), "blastp");
    EXPECT_EQ(mode(dna, protein, io::search_mode::blastp), "blastp?");
}

}  // namespace
}  // namespace swsearch::test
