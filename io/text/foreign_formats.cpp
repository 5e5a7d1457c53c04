#include "io/text/foreign_formats.hpp"

#include <algorithm>
#include <array>

#include "io/packed/packed_format.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

struct file_signature {
    std::string_view start;
    std::string_view kind;
    std::size_t offset = 0;
};

constexpr auto archive_signatures = std::to_array<file_signature>({
    {"ustar", "a tar archive", 257},
    {"PK\x03\x04", "a zip archive, or a Word or Excel document"},
    {"7z\xbc\xaf", "a 7z archive"},
    {"Rar!", "a RAR archive"},
});

constexpr auto document_signatures = std::to_array<file_signature>({
    {"{\\rtf", "an RTF document"},
    {"%PDF-", "a PDF document"},
    {"\xd0\xcf\x11\xe0", "a Word or Excel document"},
    {"<", "HTML or XML"},
    {"{", "JSON"},
    {"CLUSTAL ", "a Clustal alignment"},
    {"MUSCLE (", "a Clustal alignment"},
    {"# STOCKHOLM", "a Stockholm alignment"},
    {"#NEXUS", "a NEXUS alignment"},
    {"#nexus", "a NEXUS alignment"},
    {"#MEGA", "a MEGA alignment"},
    {"#mega", "a MEGA alignment"},
    {"##maf", "a MAF alignment"},
    {"!!AA_", "in GCG's or MSF format"},
    {"!!NA_", "in GCG's or MSF format"},
    {"PileUp", "an MSF alignment"},
    {"##gff-version", "GFF3 or GFF annotation"},
    {"##fileformat=VCF", "VCF"},
    {"@HD\tVN:", "SAM"},
    {"@SQ\tSN:", "SAM"},
    {"BAM\x01", "BAM that has been unpacked"},
    {"CRAM\x02", "CRAM"},
    {"CRAM\x03", "CRAM"},
    {"HEADER    ", "a PDB structure"},
    {"data_", "an mmCIF structure"},
    {"HMMER3/", "an HMMER profile"},
    {"SnapGene", "in SnapGene's own format", 5},
});

template <class signatures>
std::string kind_among(const signatures& known, std::string_view line) {
    const auto found = std::ranges::find_if(known, [&](const file_signature& signature) {
        return line.substr(std::min(signature.offset, line.size())).starts_with(signature.start);
    });
    return std::string(found == known.end() ? "" : found->kind);
}

bool is_phylip_header(std::string_view line) {
    return line.find_first_not_of("0123456789 \t") == std::string_view::npos && split_words(line).size() == 2;
}

bool is_binary(std::string_view line) {
    return std::ranges::any_of(line, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); });
}

}  // namespace

std::string objection_to_format(std::string_view line) {
    if (line.starts_with('>')) {
        return "";
    }
    if (line.starts_with(packed::magic)) {
        return "a packed database must be a plain file: it cannot be compressed or piped";
    }
    if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff")) {
        return "the file is UTF-16 text; save it as UTF-8";
    }
    if (const std::string kind = kind_among(archive_signatures, line); !kind.empty() && is_binary(line)) {
        return "the file is not sequence text but " + kind + "; unpack it, or save the sequences as plain text";
    }
    if (const std::string kind = is_phylip_header(line) ? "a PHYLIP alignment" : kind_among(document_signatures, line);
        !kind.empty()) {
        return "the file is " + kind + "; save the sequences as FASTA, in plain text";
    }
    // Headers and comments may have any bytes.
    if (is_binary(line) && line.find_first_of("@;#") != 0) {
        return "the file is not sequence text but binary data, perhaps an archive";
    }
    return "";
}

}  // namespace swsearch::io
