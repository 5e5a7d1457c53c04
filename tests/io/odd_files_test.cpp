// Files as exports, servers, order forms and word processors leave them.
#include <gmock/gmock.h>

#include "io/error.hpp"
#include "tests/support/files.hpp"
#include "tests/support/records.hpp"

namespace swsearch::test {
namespace {

class OddFiles : public testing::Test {
protected:
    /// A file's content, and what should come of it.
    using table = std::initializer_list<std::pair<std::string_view, std::string_view>>;

    /// "header=residues;" for each record, or the error.
    std::string outcome(std::string_view content) {
        std::string all;
        try {
            const auto warn = [this](const std::string& text) { warnings += text + '\n'; };
            for (const auto& [header, residues] : read_records(directory.write("in", content), {.warn = warn})) {
                all.append(header).append("=").append(residues).append(";");
            }
        } catch (const io::error& failure) {
            return failure.what();
        }
        return all;
    }

    void expect_read(table cases) {
        for (const auto& [content, expected] : cases) {
            EXPECT_EQ(outcome(content), expected) << content;
        }
    }

    void expect_refused(table cases) {
        for (const auto& [content, part] : cases) {
            EXPECT_THAT(outcome(content), testing::HasSubstr(std::string(part))) << content;
        }
    }

    scratch directory;
    std::string warnings;
};

TEST_F(OddFiles, SkipsPlaceholdersForMissingSequences) {
    for (const std::string text : {"Sequence unavailable", "No UTR is annotated for this transcript", "NOT FOUND",
                                   "Sequenceunavailable", "no data", "None", "NULL", "N/A", "Error: bad ID."}) {
        warnings.clear();
        const auto reader = open_sequences(directory.write("in", ">a\n" + text + "\n>b\nACGT\n"),
                                           {.warn = [&](const std::string& message) { warnings += message; }});
        const io::sequence_chunk chunk = reader->next({});
        EXPECT_THAT(chunk.headers, testing::ElementsAre("b")) << text;
        EXPECT_EQ(chunk.first_non_nucleotide, "") << text;
        EXPECT_THAT(warnings, testing::HasSubstr("in:1: record 'a' has '" + text + "' in place of a sequence"));
    }
}

TEST_F(OddFiles, RefusesWordsBesideResidues) {
    expect_refused({
        {">a heat\nshock protein\nMKV\n", "in:2: record 'a': 'shock protein' is words"},
        {">a\nMKV\nDownloaded from somewhere\n", "in:3: record 'a': 'Downloaded from somewhere' is words"},
        {">a\nACGTTGCAACGTAC forward primer\n", "in:2: record 'a'"},
        {">a\nMetLysValLeu\n", "three-letter code"},
        {">a\nMET-LYS-VAL\n", "three-letter code"},
    });
}

TEST_F(OddFiles, KeepsResiduesThatResembleWordsOrMarks) {
    expect_read({
        {">a\nmkvlaagiwu dessertseq mk\n", "a=mkvlaagiwudessertseqmk;"},
        {">a\nMISSING\n>b\nNA\n>c\nALAALAALA\n", "a=MISSING;b=NA;c=ALAALAALA;"},
        {">a\nFAM-MKVLAAGIWDESK-VIC\n", "a=FAMMKVLAAGIWDESKVIC;"},
        {">a\nMKE-GAGAGAGAGAGATG-SQ\n", "a=MKEGAGAGAGAGAGATGSQ;"},
        {">a\nACGTTGCAACGTAC-RYN-ACGT\n", "a=ACGTTGCAACGTACRYNACGT;"},
    });
}

TEST_F(OddFiles, NamesTheMarksOfOrderForms) {
    expect_refused({
        {">p\n5'-6-FAM-ACGTTGCAACGTAC-BHQ-1-3'\n", "in:2: record 'p': '6-FAM' is a mark"},
        {">p\nACGTTGCAAC\nGTACGT-MGB\n", "in:3: record 'p': 'MGB' is a mark"},
        {">p\nVIC-ACG TTG CAA CGT AC\n", "'VIC'"},
        {">p\nACGTTGCAACGTAC-TAMRA\n", "'TAMRA'"},
        {">p\nCy5-ACGTTGCAACGTAC\n", "'Cy5'"},
        {">p\nQuasar670-ACGTTGCAACGTAC\n", "'Quasar670'"},
        {">p\n/56-FAM/ACGTTGCAACGTAC\n", "'/56-FAM/'"},
        {">p\nACGTTGCAACGTAC[BHQ1]\n", "'[BHQ1]'"},
        {">p\nA*C*GTTGCAACGTAC\n", "'*'"},
        {">p\nrArCrGrUrUrGrCrArArCrGrU\n", "'r'"},
        {">p\nMKVLW-NH2\n", "'NH2'"},
    });
}

TEST_F(OddFiles, ReadsPir) {
    expect_read({
        {">P1;a\nheat shock protein\nMKV\nLW*\nC;Note: none\n>DL;b\n\nACGT*\n", "a heat shock protein=MKVLW;b=ACGT;"},
        {">P1;a\nferredoxin\nMKV*\n", "a ferredoxin=MKV;"},
        {">P1;fasta\nMKV\nLW\n", "P1;fasta=MKVLW;"},
    });
    expect_refused({{">P1;a\nheat shock protein\nMKV\n", "PIR"}});
}

TEST_F(OddFiles, NamesFlatRecordsByAccessionOrElseName) {
    expect_read({
        {"LOCUS       pOne 2 bp\nACCESSION   .\nVERSION     .\nORIGIN\n 1 ac\n//\n", "pOne=AC;"},
        {"LOCUS       pOne 2 bp\nACCESSION   <unknown id>\nORIGIN\n 1 ac\n//\n", "pOne=AC;"},
        {"ID   A_B  Reviewed; 2 AA.\nAC   Q1; Q2;\nAC   Q3;\nDE   Title\nSQ\n MK\n//\n", "Q1 Title=MK;"},
        {"GBX.SEQ  Genetic Sequence Data Bank\n\n 1 loci\nLOCUS       X\nORIGIN\n 1 ac\n//\n", "X=AC;"},
    });
}

TEST_F(OddFiles, ReadsAGenbankRecordWithoutItsEndOnlyIfItIsWhole) {
    expect_read({{"LOCUS       X 2 bp\nORIGIN\n 1 ac\n", "X=AC;"}});
    expect_refused({{"LOCUS       X 3 bp\nORIGIN\n 1 ac\n", "ends before the '//'"}});
}

TEST_F(OddFiles, SkipsWordsAboveTheFirstRecordWithAWarning) {
    expect_read({{"nohup: ignoring input\n>a\nMK\n", "a=MK;"}});
    EXPECT_THAT(warnings, testing::HasSubstr("in:1: the text above"));
}

TEST_F(OddFiles, EndsIdsAtCtrlA) {
    expect_read({{">a\001b title\001c\nMK\n", "a b title c=MK;"}});
    EXPECT_EQ(io::id_of("a\001b title"), "a");
}

TEST_F(OddFiles, ReadsABareSequenceButNoOtherText) {
    expect_read({
        {"MKVLAAGIW", "Query_1=MKVLAAGIW;"},
        {"ORIGIN\n  1 acgtacgtac gt\n 13 ac\n//\n", "Query_1=acgtacgtacgtac;"},
    });
    for (const char* text :
         {"Dear all\n", "hello\n", "the cat sat\n", "name\tMKVLAAGIWW\n", "a\tACGTACGTACGT\n", "BRCA1\nTP53\n",
          "1 2 3\n", "ACGT\nTTGA\n", "MKVLAAGIWW\n>a\nMK\n", "#a\nMKVLAAGIWW\n#b\nMKVLAAGIWW\n"}) {
        expect_refused({{text, "expected '>'"}});
    }
}

TEST_F(OddFiles, ReadsAlignmentsAsServersWriteThem) {
    using namespace std::string_view_literals;
    expect_read({
        {"#3\t1\n>a\nMKV\n\0>b\nM-kV\n\0"sv, "a=MKV;b=MkV;"},
        {">ss_pred\nCHH\n>ss_conf\n987\n>a\nMKV\n//\n", "a=MKV;"},
    });
    expect_refused({{">a\nMKV\n\0\0\0\0"sv, "in:3: record 'a': '\\x00'"}});
}

TEST_F(OddFiles, ReadsTextPastedFromDocuments) {
    for (const char* text : {
             ">a\u00a0b\u00a0\n\u3000AC\u2009G\u200bT\u00ad\u00a0\n",
             ">a\240b\nAC\240GT\n",
             ">\u200ba\u200b b\n5\u2032\u2013ACGT\u20113\u2019\n",
             ">a b\u2028AC\u2028GT\u2029",
         }) {
        expect_read({{text, "a b=ACGT;"}});
    }
    EXPECT_EQ(warnings, "");
    expect_refused({{">a\nMK\u03b2V\n", "in:2: record 'a': '\u03b2' (U+03B2)"}, {">a\n3'-ACGT-5'\n", "in:2"}});
}

TEST_F(OddFiles, SplitsNoCharacterOfALongLine) {
    std::string content = ">a\n";
    for (int i = 0; i < 6000; ++i) {
        content += "K\u2009\u2009";
    }
    EXPECT_EQ(outcome(content), "a=" + std::string(6000, 'K') + ";");
}

TEST_F(OddFiles, NamesOtherKindsOfFile) {
    const std::string tar = compress("a.fa" + std::string(253, '\0') + "ustar\n>a\nMK\n", codec::gzip);
    expect_refused({
        {tar, "not sequence text but a tar archive"},
        {"PK\3\4", "zip"},
        {"\177ELF\2\1", "binary data"},
        {"{\\rtf1", "RTF"},
        {"%PDF-1.7", "PDF"},
        {"\n<!DOCTYPE html>", "HTML"},
        {"CLUSTAL W\n", "Clustal"},
        {"# STOCKHOLM 1.0\n", "Stockholm"},
        {" 2 3\na MKV\n", "PHYLIP"},
        {"##gff-version 3\n", "GFF3"},
    });
}

TEST_F(OddFiles, ReadsZstdWithTheLargestWindow) {
    // A frame whose window descriptor says 2^31, with one raw block.
    expect_read({{{"\x28\xb5\x2f\xfd\0\xa8\x29\0\0>a\nMK", 14}, "a=MK;"}});
}

TEST_F(OddFiles, NamesAFewSkippedRecordsAndCountsTheRest) {
    EXPECT_EQ(outcome(fasta({100, ""}, "e")), "");
    EXPECT_EQ(split(warnings, '\n').size(), 6);
    EXPECT_THAT(warnings, testing::HasSubstr("in all, 100 records"));
}

}  // namespace
}  // namespace swsearch::test
