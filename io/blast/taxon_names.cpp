#include "io/blast/taxon_names.hpp"

#include <algorithm>
#include <sstream>

#include "io/blast/stored_file.hpp"

namespace swsearch::io::blast {

/// After its preamble the index has pairs of a taxon and a position among the names, in order of taxon.
struct taxon_names::files {
    static constexpr std::uint64_t preamble_bytes = 24;
    static constexpr std::uint64_t pair_bytes = 8;

    stored_file index;
    stored_file names;

    [[nodiscard]] std::uint64_t count() const { return (index.size() - preamble_bytes) / pair_bytes; }
    [[nodiscard]] std::uint64_t taxon(std::uint64_t pair) const {
        return big_endian(index.read_up_to(preamble_bytes + pair * pair_bytes, 4));
    }
    [[nodiscard]] std::uint64_t position(std::uint64_t pair) const {
        return big_endian(index.read_up_to(preamble_bytes + pair * pair_bytes + 4, 4));
    }
};

taxon_names::taxon_names() {
    for (const std::string& stem : places_of("taxdb")) {
        if (is_file(stem + ".bti")) {
            files_ = std::make_shared<const files>(files{stored_file(stem + ".bti"), stored_file(stem + ".btd")});
            break;
        }
    }
    if (!files_) {
        return;
    }
    constexpr std::uint64_t magic = 0x8739;
    const stored_file& index = files_->index;
    const std::string preamble = index.read_up_to(0, files::preamble_bytes);
    field_reader fields{preamble, index.path()};
    if (fields.big(4) != magic || files::preamble_bytes + fields.big(4) * files::pair_bytes != index.size()) {
        refuse_damaged(index.path(), "it is not a whole index of taxa");
    }
    if (files_->count() > 0 && files_->position(files_->count() - 1) >= files_->names.size()) {
        refuse_damaged(files_->names.path(), "it is shorter than its index says");
    }
}

std::string taxon_names::of(std::uint32_t taxon, taxon_name kind) const {
    constexpr std::uint64_t longest_names = 4096;
    for (std::uint64_t low = 0, high = files_ ? files_->count() : 0; low < high;) {
        const std::uint64_t middle = (low + high) / 2;
        const std::uint64_t found = files_->taxon(middle);
        if (found == taxon) {
            const std::uint64_t begin = files_->position(middle);
            const std::uint64_t end =
                middle + 1 < files_->count() ? files_->position(middle + 1) : files_->names.size();
            std::istringstream names(files_->names.read_up_to(begin, std::min(end - begin, longest_names)));
            std::string name;
            for (int place = 0; place <= static_cast<int>(kind); ++place) {
                name.clear();
                std::getline(names, name, '\t');
            }
            return name;
        }
        if (found < taxon) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return "";
}

}  // namespace swsearch::io::blast
