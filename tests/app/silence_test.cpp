// Inputs and options that could give a wrong result with status 0.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace swsearch::test {
namespace {

class Silence : public testing::Test {
protected:
    Silence() {
        directory.write("dna.fa", ">gene\nTTGACCATGCGTACGATTCGGACTTAGCAGGCATTAAC\n");
        directory.write("one.fa", ">one\nMKWVLEQFPDHYCR\n");
        directory.write("two.fa", ">two\nMEFHIKLNPQRSWY\n");
    }

    outcome run(const std::string& options) { return shell(directory, "swsearch --quiet " + options); }

    void expect_refusal(const std::string& options, int status, const std::string& pattern) {
        const outcome result = run(options);
        EXPECT_EQ(result.status, status) << options;
        EXPECT_THAT(result.err, testing::ContainsRegex(pattern));
        EXPECT_EQ(result.out, "");
    }

    scratch directory;
};

TEST_F(Silence, TakesEveryQueryFileAndColumnsWithoutQuotes) {
    for (const std::string queries : {"-q one.fa -q two.fa", "-q one.fa two.fa", "-query one.fa -query two.fa"}) {
        EXPECT_EQ(run(queries + " -d two.fa one.fa --outfmt 6 qseqid sseqid -k 1").out, "one\tone\ntwo\ttwo\n");
    }
    EXPECT_EQ(run("--outfmt=6 qseqid score -q one.fa -d one.fa").out, "one\t87\n");
    expect_refusal("-q one.fa -d one.fa --outfmt 6 two.fa", 2, "no column 'two.fa'");
}

TEST_F(Silence, RefusesFilesOfBothKindsByName) {
    for (const std::string inputs : {"-q one.fa -d one.fa dna.fa", "-q dna.fa one.fa -d one.fa",
                                     "-q one.fa -d dna.fa one.fa --mode blastp --chunk-size 1"}) {
        expect_refusal(inputs, 1, "dna.fa.*one.fa");
    }
}

TEST_F(Silence, ReadsInosineAsN) {
    directory.write("primer.fa", ">primer\nATGCGTACIATTCGGACiTAGCAGG\n");
    const outcome result = run("-q primer.fa -d dna.fa --plain --outfmt 6 sstart send score");
    EXPECT_EQ(result.out + result.err, "7\t31\t42\n");
    EXPECT_THAT(run("-q primer.fa -d dna.fa --outfmt sam").out,
                testing::HasSubstr("ATGCGTACNATTCGGACNTAGCAGG\t*\tAS:i:42\tNM:i:2"));
}

TEST_F(Silence, UsesAMatrixOfBasesForNucleotidesOnly) {
    directory.write("bases", "A C G T\nA 5 -4 -1 -4\nC -4 5 -4 -1\nG -1 -4 5 -4\nT -4 -1 -4 5\n");
    directory.write("plain", "A C G U\nA 2 -3 -3 -3\nC -3 2 -3 -3\nG -3 -3 2 -3\nU -3 -3 -3 2\n");
    directory.write("rna.fa", ">rna\nAUGCGUACAAUUCGGAUUAGCAGGCAUUAAC\n");
    EXPECT_EQ(run("-q rna.fa -d dna.fa --matrix bases -e inf --outfmt 6 score").out,
              std::to_string(30 * 5 - 1 - 35) + '\n');
    EXPECT_EQ(run("-q rna.fa -d dna.fa --matrix plain").out, run("-q rna.fa -d dna.fa").out);
    expect_refusal("-q one.fa -d one.fa --matrix bases", 2, "'bases' is for nucleotides");
    expect_refusal("-q dna.fa -d dna.fa --matrix PAM30", 2, "'PAM30' is for proteins");
    expect_refusal("-q dna.fa -d dna.fa --matrix bases --reward 1", 2, "--reward");
    EXPECT_THAT(run("-q one.fa -d one.fa --mode blastp --matrix bases -e inf --outfmt 6 score").err,
                testing::HasSubstr("warning: 'bases' is for nucleotides"));
}

TEST_F(Silence, RefusesNamesThatSamCannotHold) {
    const std::string letters = "\nTTGACCATGCGTACGATTCGG\n";
    for (const std::string name : {"a@b", "caf\xc3\xa9", "twice\nACGT\n>twice"}) {
        directory.write("odd.fa", fmt::format(">{}{}", name, letters));
        expect_refusal("-q odd.fa -d dna.fa --outfmt sam", 1, "odd.fa: record");
    }
    for (const std::string name : {"a,b", "chr1(+)", "*a", "=a", "twice\nTTGACCATGCGTACGATTCGA\n>twice"}) {
        directory.write("odd.fa", fmt::format(">{}{}", name, letters));
        expect_refusal("-q dna.fa -d odd.fa --outfmt sam", 1, "odd.fa: record");
    }
}

}  // namespace
}  // namespace swsearch::test
