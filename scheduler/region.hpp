// Arrays in host memory, and the parts of them that tasks read and write.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace swsearch::scheduling {

/// From `begin` up to, and without, `end`.
struct range {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] constexpr std::size_t size() const { return end - begin; }
    [[nodiscard]] bool overlaps(range other) const { return std::max(begin, other.begin) < std::min(end, other.end); }
    [[nodiscard]] bool contains(range other) const { return begin <= other.begin && other.end <= end; }
};

/// Its address is the array's identity. Devices forget an array once nothing refers to this.
struct host_array {
    std::span<std::byte> memory;
    std::shared_ptr<const void> owner;
};

struct region {
    std::shared_ptr<const host_array> array;
    range bytes;

    [[nodiscard]] std::span<std::byte> on_host() const { return array->memory.subspan(bytes.begin, bytes.size()); }
    [[nodiscard]] bool overlaps(const region& other) const {
        return array == other.array && bytes.overlaps(other.bytes);
    }
};

/// Lends memory to the scheduler. While any task names the array, or a device may hold a copy of it, only tasks may
/// change the memory. Copies of this object are the same array.
template <class value>
class array {
public:
    static_assert(std::is_trivially_copyable_v<value>);

    /// `owner` is kept for as long as the array is.
    explicit array(std::span<value> values, const std::shared_ptr<const void>& owner = {})
        : array_(std::make_shared<const host_array>(host_array{
              .memory = {const_cast<std::byte*>(std::as_bytes(values).data()), values.size_bytes()}, .owner = owner})) {
    }

    [[nodiscard]] region whole() const { return {array_, {0, array_->memory.size()}}; }

    [[nodiscard]] region part(range values) const {
        if (values.begin > values.end || values.end > array_->memory.size() / sizeof(value)) {
            throw std::out_of_range("a region lies outside its array");
        }
        return {array_, {values.begin * sizeof(value), values.end * sizeof(value)}};
    }

private:
    std::shared_ptr<const host_array> array_;
};

/// What a task does with a region. If it writes one, that must not overlap another of its regions.
struct access {
    region where;
    bool reads = false;
    bool writes = false;   ///< every byte of it
    bool on_host = false;  ///< only the stages' host code looks at it, so a GPU needs no copy
};

[[nodiscard]] inline access reads(region where) {
    return {.where = std::move(where), .reads = true};
}

[[nodiscard]] inline access writes(region where) {
    return {.where = std::move(where), .writes = true};
}

[[nodiscard]] inline access updates(region where) {
    return {.where = std::move(where), .reads = true, .writes = true};
}

[[nodiscard]] inline access reads_on_host(region where) {
    return {.where = std::move(where), .reads = true, .on_host = true};
}

}  // namespace swsearch::scheduling
