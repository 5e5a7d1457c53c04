#include "io/gzip_decoder.hpp"

#include <libdeflate.h>

#include <algorithm>

namespace swsearch::io {
namespace {

constexpr std::uint32_t magic = 0x8b1f;
constexpr std::uint32_t deflate_method = 8;

constexpr std::uint32_t has_header_crc = 0x02;
constexpr std::uint32_t has_extra = 0x04;
constexpr std::uint32_t has_name = 0x08;
constexpr std::uint32_t has_comment = 0x10;
constexpr std::uint32_t reserved_flags = 0xe0;

}  // namespace

gzip_decoder::gzip_decoder(input_file& file) : input_(file) {
    if ((input_.peek() & 0xffffU) == magic) {
        inflater_.emplace(input_);
    }
}

std::size_t gzip_decoder::read(std::span<char> buffer) {
    if (!inflater_) {
        return input_.read(buffer);
    }
    std::size_t filled = 0;
    while (filled < buffer.size() && (!unread_.empty() || inflate_more())) {
        const std::size_t count = std::min(unread_.size(), buffer.size() - filled);
        std::copy_n(unread_.data(), count, &buffer[filled]);
        unread_ = unread_.subspan(count);
        filled += count;
    }
    return filled;
}

bool gzip_decoder::inflate_more() {
    while (unread_.empty()) {
        if (inside_member_) {
            unread_ = inflater_->next();
            member_crc_ = libdeflate_crc32(member_crc_, unread_.data(), unread_.size());
            member_size_ += unread_.size();
            if (unread_.empty()) {
                check_trailer();
                inside_member_ = false;
            }
        } else if (input_.at_end()) {
            return false;
        } else if ((input_.peek() & 0xffU) == 0) {
            input_.skip(8);  // Tapes and some archivers pad with zeros.
        } else {
            read_header();
            inflater_->start();
            member_crc_ = 0;
            member_size_ = 0;
            inside_member_ = true;
        }
    }
    return true;
}

void gzip_decoder::read_header() {
    std::uint32_t crc = 0;
    const auto take_bytes = [&](unsigned count) {
        const std::uint32_t value = input_.take(8 * count);
        crc = libdeflate_crc32(crc, &value, count);
        return value;
    };
    if (take_bytes(2) != magic) {
        input_.fail_damaged("incorrect header check");
    }
    const std::uint32_t method = take_bytes(1);
    const std::uint32_t flags = take_bytes(1);
    if (method != deflate_method) {
        input_.fail_damaged("unknown compression method");
    }
    if ((flags & reserved_flags) != 0) {
        input_.fail_damaged("unknown header flags set");
    }
    take_bytes(4);  // the time
    take_bytes(2);  // the level and the operating system
    for (std::uint32_t left = (flags & has_extra) != 0 ? take_bytes(2) : 0; left != 0; --left) {
        take_bytes(1);
    }
    for (const std::uint32_t text : {has_name, has_comment}) {
        while ((flags & text) != 0 && take_bytes(1) != 0) {
        }
    }
    if ((flags & has_header_crc) != 0 && input_.take(16) != (crc & 0xffffU)) {
        input_.fail_damaged("header crc mismatch");
    }
}

void gzip_decoder::check_trailer() {
    input_.skip_to_byte();
    if (input_.take(32) != member_crc_) {
        input_.fail_damaged("incorrect data check");
    }
    if (input_.take(32) != member_size_) {
        input_.fail_damaged("incorrect length check");
    }
}

}  // namespace swsearch::io
