// Takes the place of bam_codec.cpp where the compiler cannot parse SeqAn3.
#include <stdexcept>

#include "io/bam/bam_codec.hpp"

namespace swsearch::io {

std::string_view objection_to_bam() {
    return "this swsearch was built without BAM, which needs GCC and SeqAn3";
}

std::string encode_bam(const sam_record& /*record*/, std::int32_t /*target_number*/) {
    throw std::logic_error(std::string(objection_to_bam()));
}

std::unique_ptr<bam_decoder> make_bam_decoder() {
    throw std::logic_error(std::string(objection_to_bam()));
}

}  // namespace swsearch::io
