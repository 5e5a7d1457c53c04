#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace swsearch::io {

/// Bad input or a failed read or write. The message starts with the file's name.
class error : public std::runtime_error {
public:
    error(std::string_view place, std::string_view cause, int system_code = 0)
        : std::runtime_error(std::string(place).append(": ").append(cause)), code(system_code) {}

    int code;  ///< errno, if the system refused
};

[[noreturn]] inline void throw_errno(std::string_view place, std::string_view action) {
    const int code = errno;
    throw error(place, std::string(action).append(": ").append(std::generic_category().message(code)), code);
}

}  // namespace swsearch::io
