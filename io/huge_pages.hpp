#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <string>

namespace swsearch::io {

/// Asks for huge pages under large allocations. Faulting in a chunk 4 KB at a time takes longer than parsing it.
template <class value>
struct huge_page_allocator {
    using value_type = value;
    static constexpr std::size_t page = std::size_t{2} << 20U;

    value* allocate(std::size_t count) {
        const std::size_t bytes = count * sizeof(value);
        if (bytes < page) {
            return static_cast<value*>(operator new(bytes));
        }
        void* memory = ::mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            throw std::bad_alloc();
        }
        ::madvise(memory, whole_pages(bytes), MADV_HUGEPAGE);
        return static_cast<value*>(memory);
    }

    void deallocate(value* memory, std::size_t count) {
        if (const std::size_t bytes = count * sizeof(value); bytes < page) {
            operator delete(memory);
        } else {
            ::munmap(memory, whole_pages(bytes));
        }
    }

    bool operator==(const huge_page_allocator&) const = default;

private:
    /// Recent kernels align a mapping of whole huge pages to one.
    static std::size_t whole_pages(std::size_t bytes) { return (bytes + page - 1) / page * page; }
};

using large_string = std::basic_string<char, std::char_traits<char>, huge_page_allocator<char>>;

}  // namespace swsearch::io
