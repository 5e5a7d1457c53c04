// Databases here are written by hand, to have what makeblastdb does not make. app/blastdb_test.py compares with BLAST+.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "io/blast/taxon_names.hpp"
#include "io/deflines.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "tests/support/files.hpp"

namespace swsearch::test::blast_databases {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string word(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}
std::string nested(int tag, const std::string& contents) {
    return static_cast<char>(tag) + "\x80"s + contents + "\0\0"s;
}
std::string counted(int tag, const std::string& contents) {
    return std::string{static_cast<char>(tag), static_cast<char>(contents.size())} + contents;
}
std::string field(int number, const std::string& value) {
    return nested(0xa0 + number, value);
}
std::string integer(std::size_t value) {
    return counted(2, word(value));
}

/// With a GI, a local ID and a title that has a line feed.
std::string entry(const std::string& id, std::size_t gi, std::size_t taxon, const std::string& more = "") {
    const std::string ids = field(11, integer(gi)) + field(0, field(1, counted(0x1a, id)));
    return nested(
        0x30, field(0, counted(0x1a, "of\n" + id)) + field(1, counted(0x30, ids)) + field(2, integer(taxon)) + more);
}

class Blast_database : public testing::Test {
protected:
    struct record {
        std::string entries;
        std::string codes;
        std::string ambiguities{};
    };

    Blast_database() {
        const std::string member = field(3, nested(0x30, integer(0) + integer(2)));
        const std::string species = field(4, nested(0x30, integer(8) + integer(9)));
        write_volume(
            "v.p", 35,
            {{entry("a", 1, 5) + entry("b", 2, 6, member), "\1\2\3\4\5\6\7\10\11\12\15\16\22\23\26\27\14"},
             {entry("c", 3, 6, member + field(9, nested(0x30, ""))), "\1\1\1\1\1\1\1\1\1\1\1\30\31\32\33\0\1"s},
             {entry("d", 4, 7, species), "\24"}});
        write_volume("w.p", 1, {{entry("e", 5, 0), "\14"}});
        write_volume("n.n", 14,
                     {{entry("narrow", 1, 0), "\x1b\xe2", word(2) + word(0xf1000001) + word(0x50000005)},
                      {entry("wide", 2, 0), "\x00\xff\x00"s, word(0x80000002) + word(0xa0020000) + word(3)}});
    }

    void write_volume(const std::string& stem, char residues, const std::vector<record>& records) {
        const bool is_protein = stem.ends_with('p');
        std::string headers;
        std::string sequences(1, '\0');
        std::array<std::string, 3> tables{word(0), word(1), ""};
        for (const auto& [entries, codes, ambiguities] : records) {
            tables[0] += word((headers += nested(0x30, entries)).size());
            tables[2] += word((sequences += codes).size());
            tables[1] += word((sequences += is_protein ? "\0"s : ambiguities).size());
        }
        directory.write(stem + "hr", headers);
        directory.write(stem + "sq", sequences);
        directory.write(stem + "in", word(4) + word(is_protein ? 1 : 0) + word(0) + word(0) + word(records.size()) +
                                         residues + std::string(11, '\0') + tables[0] + tables[1] +
                                         (is_protein ? "" : tables[2] + word(sequences.size())));
    }

    void SetUp() override { ::setenv("BLASTDB", ("/nowhere::" + directory.path("")).c_str(), 1); }
    void TearDown() override { ::unsetenv("BLASTDB"); }

    /// The last letter of each entry's ID and a comma for each record; or the records in full; or the error.
    static std::string read(const database_choice& choice, bool in_full = false) try {
        const file_database targets(choice);
        const auto reader = targets.open({.warn = [](const std::string&) {}});
        std::string text;
        for (io::sequence_chunk chunk; (chunk = reader->next({.sequences = 1})).size() > 0; text += ',') {
            if (in_full) {
                text.append(io::header_line(chunk.headers[0])).append(" ").append(chunk.residues[0]);
                continue;
            }
            for (const io::defline& found : io::deflines_of(chunk.headers[0])) {
                text += found.id.back();
            }
        }
        EXPECT_EQ(reader->progress(), 1);
        return text;
    } catch (const io::error& refusal) {
        return refusal.what();
    }

    /// What is expected is a part of an error, unless it ends with a comma.
    static void expect(const database_choice& choice, const std::string& expected) {
        if (expected.ends_with(',')) {
            EXPECT_EQ(read(choice), expected);
        } else {
            EXPECT_THAT(read(choice), HasSubstr(expected));
        }
    }

    scratch directory;
};

TEST_F(Blast_database, SpellsEveryCodeAndBothKindsOfAmbiguity) {
    EXPECT_EQ(read({{"v"}}, true), "gi|1|a of a ABCDEFGHIKNPTVYZM,gi|3|c of c AAAAAAAAAAAU*OJXA,gi|4|d of d W,");
    EXPECT_EQ(read({{"n"}}, true), "gi|1|narrow of narrow ANNTTR,gi|2|wide of wide AAAYYYTT,");
}

TEST_F(Blast_database, FollowsAliasesToTheirSubsets) {
    directory.write("mask", word(2) + word(0xa0000000));
    directory.write("gis", "2\n# none\n4\n");
    directory.write("taxa", "9\n5\n");
    directory.write("first two.pal", "DBLIST v\nLAST_OID 2\n");
    directory.write("loop.pal", "DBLIST x\n");
    directory.write("w.pal", "DBLIST w\n");
    for (const auto& [alias, expected] : std::vector<std::pair<std::string, std::string>>{
             {"# made by hand\r\nTITLE t\r\nDBLIST w v ./v\r\n", "ab,c,d,e,"},
             {"DBLIST \"first two\"\nFIRST_OID 2", "c,"},
             {"DBLIST \"first two\" v", "ab,c,d,"},
             {"DBLIST v\nOIDLIST mask", "ab,d,"},
             {"DBLIST v\nOIDLIST mask\nMEMB_BIT 34", "b,"},
             {"DBLIST v\nGILIST gis", "b,d,"},
             {"DBLIST v\nTAXIDLIST taxa", "a,d,"},
             {"DBLIST v\nTILIST gis", "x.pal: swsearch does not follow an alias with the key TILIST"},
             {"DBLIST v\nOIDLIST gis", "gis: the file is damaged"},
             {"DBLIST v\nLAST_OID two", "x.pal: LAST_OID must be a number"},
             {"DBLIST v loop", "x.pal: the alias includes itself"},
             {"DBLIST v lost", "lost.pin: cannot open"},
             {"TITLE t", "x.pal: the file is damaged"}}) {
        SCOPED_TRACE(alias);
        directory.write("x.pal", alias);
        expect({{"x"}}, expected);
    }
}

TEST_F(Blast_database, TellsNamesFromFiles) {
    const std::string file = directory.write("w", ">f\nMW\n");
    write_volume("both.p", 1, {{entry("p", 1, 0), "\1"}});
    write_volume("both.n", 1, {{entry("n", 1, 0), "\1"}});
    expect({{file, "v w", "v"}}, "f,ab,c,d,e,");
    expect({.names = {file}, .prefers_blast = true}, "e,");
    expect({.names = {"both"}, .nucleotides = true}, "n,");
    expect({{"both"}}, "--mode chooses one");
    expect({{"v n"}}, "n: this BLAST database has nucleotides");
    expect({{"v lost"}}, "lost: there is no BLAST database");
    expect({{"lost"}}, "lost: cannot open");
}

TEST_F(Blast_database, KeepsTheEntriesThatPassAFilter) {
    const std::string ids = directory.write("ids", "lcl|b\r\n\n>d title\ngi|5\nNP_1\nP12345\ncontig\n");
    const std::string text = directory.write("t.fa", ">NP_1.2\nM\n>sp|P12345|X\nM\n>contig.3\nM\n>d\nM\n>NP_14\nM\n");
    const std::vector<std::tuple<std::string, target_filter, std::string>> cases{
        {"v", {.taxa = {{6, 9}}}, "b,c,d,"},
        {"v", {.unwanted_taxa = {5, 7, 8}}, "b,c,d,"},
        {"v", {.unwanted_taxa = {6, 7, 8, 9}}, "a,"},
        {"v w", {.id_list = "ids"}, "b,d,e,"},
        {"v w", {.unwanted_taxa = {6}, .unwanted_id_list = ids}, "a,"},
        {text, {.id_list = ids}, "2,X,d,"},
        {text, {.unwanted_id_list = ids}, "3,4,"},
        {"v", {.taxa = {{1}}}, "leave none of the database's 3 sequences"},
        {"w", {.unwanted_taxa = {1}}, "the database has no taxa"},
        {text, {.unwanted_taxa = {1}}, "only a BLAST database has taxa"}};
    std::vector<std::uint64_t> hashes;
    for (const auto& [name, filter, expected] : cases) {
        expect({.names = {name}, .filter = filter}, expected);
        const file_database targets(database_choice{.names = {name}, .filter = filter});
        EXPECT_THAT(targets.whole_files(), testing::IsEmpty());
        EXPECT_THAT(hashes, testing::Not(testing::Contains(targets.fingerprint({}))));
        hashes.push_back(targets.fingerprint({}));
    }
}

TEST_F(Blast_database, RefusesEachFileIfItIsCutShortOrZeroed) {
    for (const std::string name : {"v.pin", "v.phr", "v.psq", "n.nin", "n.nhr", "n.nsq"}) {
        const std::string whole = read_file(directory.path(name));
        const std::size_t half = whole.size() / 2;
        for (const std::string& damaged : {""s, whole.substr(0, half), whole.substr(0, whole.size() - 1), whole + '\0',
                                           std::string(whole.size(), '\0'), std::string(whole.size(), '\xff')}) {
            directory.write(name, damaged);
            EXPECT_THAT(read({{name.substr(0, 1)}}), testing::AllOf(HasSubstr(name + ": "), HasSubstr("damaged")));
        }
        directory.write(name, whole);
    }
}

TEST_F(Blast_database, NamesTaxa) {
    EXPECT_EQ(io::blast::taxon_names().of(562), "");
    directory.write("taxdb.btd", "One\tone\tb\tBTwo\ttwo\tb\tB");
    const std::string index = word(0x8739) + word(2) + std::string(16, '\0') + word(5) + word(0) + word(9) + word(11);
    directory.write("taxdb.bti", index);
    const io::blast::taxon_names names;
    EXPECT_EQ(names.of(5) + names.of(7) + names.of(9), "OneTwo");
    directory.write("taxdb.bti", index.substr(0, 32));
    EXPECT_THROW(io::blast::taxon_names(), io::error);
}

}  // namespace
}  // namespace swsearch::test::blast_databases
