#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/bytes/input_file.hpp"

namespace swsearch::io {

class gzip_encoder;

/// Waits for a slow reader even if the descriptor does not block. On failure it returns false and leaves errno.
bool write_fully(int descriptor, std::string_view bytes);

/// Waits until the disk has the name of a file, as it must after a rename. Throws io::error.
void sync_name(const std::filesystem::path& file);

/// A file that appears only on commit. Until then it has a temporary name beside its own, and an earlier file of
/// that name stays as it is. Standard output, pipes and devices are written directly.
class output_file {
public:
    /// "-" is standard output. A name that ends in .gz is compressed. An earlier file is replaced, but with
    /// `fills_earlier`, or if it is empty, the result is copied into it, for whoever holds it open.
    explicit output_file(const std::string& path, bool fills_earlier = false);
    /// A private, plain file that keeps its name and contents whatever happens, and that no other process may have open
    /// so.
    struct resumable {
        std::string path;
    };
    explicit output_file(const resumable& file);
    output_file(const output_file&) = delete;
    output_file& operator=(const output_file&) = delete;
    ~output_file();

    /// Not buffered, so pass large pieces.
    void write(std::string_view bytes);
    /// When it returns, the disk has the whole file under its name.
    void commit();
    /// The same without waiting for the disk.
    void commit_unsynced();
    /// Waits until the disk has all that was written to this file's file system. For many files that is far quicker
    /// than waiting for each.
    void sync_file_system() const;
    void write_and_commit(std::string_view bytes) {
        write(bytes);
        commit();
    }
    /// Commits all of a resumable file in place of anything written. That file may be gone afterwards, but only once
    /// its contents are on the disk under this one's name.
    void commit_from(output_file& whole);

    /// For a resumable file: writing goes on from there.
    void truncate(std::uint64_t bytes);
    /// Waits until the disk has all that was written, and returns how much that is. A pipe or device that cannot
    /// be waited for is no error.
    std::uint64_t sync();

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Whether what has been written can still be changed.
    [[nodiscard]] bool can_rewrite() const { return (is_resumable_ || !temporary_.empty()) && !gzip_; }
    void rewrite_start(std::string_view bytes);

    /// What to remove if a signal ends the process; empty if nothing.
    [[nodiscard]] const std::string& temporary_path() const { return temporary_; }

private:
    void open_temporary(const std::string& path);
    void store(std::string_view bytes);
    void copy_from(const std::string& path);
    void fill_earlier();
    void finish_contents();
    /// Returns whether that gave the file a new name.
    bool close_and_rename();

    std::string name_;
    std::filesystem::path destination_;
    std::string temporary_;
    bool is_resumable_ = false;
    bool fills_earlier_ = false;
    file_descriptor descriptor_;
    std::unique_ptr<gzip_encoder> gzip_;
};

}  // namespace swsearch::io
