#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace swsearch::io {

/// Notices files that are written in place, by their size and modification time. One that is removed, or replaced by
/// renaming, is not among them: whoever has it open still reads what it held. Pipes are passed over.
class file_watch {
public:
    explicit file_watch(const std::vector<std::string>& paths);

    /// Throws io::error if a file has been written since this was made.
    void require_unchanged() const;
    /// The same for the packed files alone. They are mapped, so what was read from them can change afterwards.
    void require_mapped_unchanged() const;

    /// A hash that tells these very files, as they were, from all others, copies too. None without files.
    [[nodiscard]] std::optional<std::uint64_t> identity() const;

private:
    struct watched {
        std::string path;
        struct stat status;
        bool is_mapped;

        void require_unchanged() const;
    };

    std::vector<watched> files_;
};

}  // namespace swsearch::io
