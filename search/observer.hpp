#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace swsearch {

/// Hears from a running search, on any of its threads.
class observer {
public:
    observer() = default;
    observer(const observer&) = delete;
    observer& operator=(const observer&) = delete;
    virtual ~observer() = default;

    virtual void warn(const std::string& message) = 0;
    virtual void note(const std::string& message) = 0;
    /// `share` is unknown for a database from a pipe.
    virtual void progress(std::optional<double> share, std::uint64_t cells, double seconds) = 0;
};

}  // namespace swsearch
