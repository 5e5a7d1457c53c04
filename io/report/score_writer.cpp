#include "io/report/score_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "io/error.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t write_bytes = std::size_t{1} << 18U;

class line_writer final : public score_writer {
public:
    explicit line_writer(output_file& out) : out_(out) {}

    void begin(std::span<const std::string_view> query_headers, bool /*resumes*/) override {
        query_ids_.resize(query_headers.size());
        std::ranges::transform(query_headers, query_ids_.begin(), id_of);
    }

    void write(std::span<const std::string_view> target_headers, std::span<const int> scores) override {
        std::string text;
        auto score = scores.begin();
        for (const std::string_view header : target_headers) {
            const std::string between = fmt::format("\t{}\t", id_of(header));
            for (const std::string_view query : query_ids_) {
                const fmt::format_int digits(*score++);
                text.append(query).append(between).append(digits.data(), digits.size()).push_back('\n');
                if (text.size() >= write_bytes) {
                    out_.write(text);
                    text.clear();
                }
            }
        }
        out_.write(text);
    }

private:
    output_file& out_;
    std::vector<std::string_view> query_ids_;
};

/// The header holds the number of targets, which is known last. Where it cannot be rewritten, as in a pipe, the
/// scores wait in a temporary file.
class npy_writer final : public score_writer {
public:
    explicit npy_writer(output_file& out) : out_(out) {}

    void begin(std::span<const std::string_view> query_headers, bool resumes) override {
        queries_ = query_headers.size();
        if (resumes) {
            return;
        }
        if (out_.can_rewrite()) {
            out_.write(header(0));
        } else {
            open_spool();
        }
    }

    void write(std::span<const std::string_view> /*target_headers*/, std::span<const int> scores) override {
        if (spool_) {
            check(std::fwrite(scores.data(), sizeof(int), scores.size(), spool_.get()) == scores.size());
        } else {
            out_.write({reinterpret_cast<const char*>(scores.data()), scores.size_bytes()});
        }
    }

    void finish(std::uint64_t targets) override {
        if (!spool_) {
            out_.rewrite_start(header(targets));
            return;
        }
        out_.write(header(targets));
        check(std::fseek(spool_.get(), 0, SEEK_SET) == 0);
        for (std::string block(write_bytes, '\0'); std::feof(spool_.get()) == 0;) {
            const std::size_t count = std::fread(block.data(), 1, block.size(), spool_.get());
            check(std::ferror(spool_.get()) == 0);
            out_.write({block.data(), count});
        }
    }

private:
    struct closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    static std::string spool_folder() {
        const char* chosen = std::getenv("TMPDIR");
        return chosen == nullptr || *chosen == '\0' ? "/tmp" : chosen;
    }

    static void check(bool succeeded) {
        if (!succeeded) {
            throw_errno("a temporary file in " + spool_folder(),
                        "cannot hold the scores (set TMPDIR, or name a .npy file with -o)");
        }
    }

    /// The file loses its name at once, so nothing is left however the process ends.
    void open_spool() {
        std::string path = spool_folder() + "/swsearch-XXXXXX";
        if (const int descriptor = ::mkstemp(path.data()); descriptor >= 0) {
            ::unlink(path.c_str());
            spool_.reset(::fdopen(descriptor, "w+"));
        }
        check(spool_ != nullptr);
    }

    /// Version 1.0, padded to 128 bytes; the 118 after the tenth are counted by the letter v.
    [[nodiscard]] std::string header(std::uint64_t targets) const {
        const std::string fields =
            fmt::format("{{'descr': '<i4', 'fortran_order': False, 'shape': ({}, {}), }}", targets, queries_);
        return std::string("\x93NUMPY\x01\0v\0", 10) + fmt::format("{:117}\n", fields);
    }

    output_file& out_;
    std::size_t queries_ = 0;
    std::unique_ptr<std::FILE, closer> spool_;
};

}  // namespace

std::unique_ptr<score_writer> score_lines(output_file& out) {
    return std::make_unique<line_writer>(out);
}

std::unique_ptr<score_writer> score_matrix(output_file& out) {
    return std::make_unique<npy_writer>(out);
}

}  // namespace swsearch::io
