#include "io/bytes/gzip_decoder.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>

#include "io/error.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t gzip_input_bytes = std::size_t{1} << 18U;
/// ISA-L 2.30 miscounts the checksum of a header that it gets in parts.
constexpr std::size_t usual_header_bytes = 4096;

}  // namespace

gzip_decoder::gzip_decoder(input_file& file) : file_(file) {
    if (file.peek(2) == "\x1f\x8b") {
        state_ = std::make_unique<inflate_state>();
        isal_inflate_init(state_.get());
        input_.resize(gzip_input_bytes);
        state_->next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    }
}

gzip_decoder::~gzip_decoder() = default;

std::size_t gzip_decoder::read(std::span<char> buffer) {
    if (!state_) {
        return file_.read(buffer);
    }
    std::size_t filled = 0;
    while (filled < buffer.size() && (inside_member_ || start_member())) {
        const std::size_t room = std::min<std::size_t>(buffer.size() - filled, INT32_MAX);
        state_->next_out = reinterpret_cast<std::uint8_t*>(&buffer[filled]);
        state_->avail_out = room;
        require_ok(isal_inflate(state_.get()));
        filled += room - state_->avail_out;
        member_bytes_ += room - state_->avail_out;
        inside_member_ = state_->block_state != ISAL_BLOCK_FINISH;
        if (inside_member_ && state_->avail_out == room && !read_more()) {
            require_ok(ISAL_END_INPUT);
        }
    }
    return filled;
}

bool gzip_decoder::read_more() {
    std::memmove(input_.data(), state_->next_in, state_->avail_in);
    const std::size_t added = file_.read(std::span(input_).subspan(state_->avail_in));
    state_->next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    state_->avail_in += added;
    return added > 0;
}

bool gzip_decoder::start_member() {
    // Tapes and some archivers pad with zeros.
    for (; (state_->avail_in > 0 || read_more()) && *state_->next_in == 0; ++state_->next_in) {
        --state_->avail_in;
    }
    if (state_->avail_in < usual_header_bytes && !read_more() && state_->avail_in == 0) {
        return false;
    }
    isal_inflate_reset(state_.get());
    isal_gzip_header header{};
    int status = ISAL_END_INPUT;
    while ((status = isal_read_gzip_header(state_.get(), &header)) == ISAL_END_INPUT && read_more()) {
    }
    require_ok(status);
    state_->crc_flag = ISAL_GZIP_NO_HDR_VER;
    member_bytes_ = 0;
    return true;
}

void gzip_decoder::require_ok(int status) const {
    if (status == ISAL_END_INPUT) {
        throw error(file_.name(), "the gzip data is cut short, or something else follows it");
    }
    if (status != ISAL_DECOMP_OK) {
        const char* cause = status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
                            : status == ISAL_INVALID_WRAPPER  ? "incorrect header check"
                                                              : "invalid codes";
        throw error(file_.name(), std::string("the gzip data is damaged, or something else follows it: ") + cause);
    }
}

}  // namespace swsearch::io
