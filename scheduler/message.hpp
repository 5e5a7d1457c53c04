// Values as bytes, for hosts of one byte order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace swsearch::scheduling {

class message_writer {
public:
    template <class... values>
    message_writer& put(const values&... given) {
        static_assert((std::is_trivially_copyable_v<values> && ...));
        (bytes_.append(reinterpret_cast<const char*>(&given), sizeof given), ...);
        return *this;
    }

    /// A count and then the values. Text is a list of characters.
    template <std::ranges::contiguous_range list>
    message_writer& put_list(const list& values) {
        static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<list>>);
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        put(std::uint64_t{values.size()});
        bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        return *this;
    }

    void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
};

/// Each call throws std::out_of_range if too few bytes are left. Views refer to the message.
class message_reader {
public:
    explicit message_reader(std::string_view bytes) : rest_(bytes) {}

    template <class... values>
    void get_into(values&... taken) {
        static_assert((std::is_trivially_copyable_v<values> && ...));
        (take(1, sizeof taken).copy(reinterpret_cast<char*>(&taken), sizeof taken), ...);
    }

    template <class value>
    [[nodiscard]] value get() {
        value taken{};
        get_into(taken);
        return taken;
    }

    template <class value>
    [[nodiscard]] std::vector<value> get_list() {
        const std::string_view bytes = take(get<std::uint64_t>(), sizeof(value));
        std::vector<value> values(bytes.size() / sizeof(value));
        bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
        return values;
    }

    [[nodiscard]] std::string_view get_text() { return take(get<std::uint64_t>(), 1); }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

private:
    std::string_view take(std::uint64_t count, std::size_t unit) {
        if (count > rest_.size() / unit) {
            throw std::out_of_range("it ends too early");
        }
        return std::exchange(rest_, rest_.substr(count * unit)).substr(0, count * unit);
    }

    std::string_view rest_;
};

}  // namespace swsearch::scheduling
