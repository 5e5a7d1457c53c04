#pragma once

#include <exception>
#include <future>
#include <tuple>
#include <utility>

namespace swsearch::io {

/// For the start of a thread. In a library that was loaded at run time, as by Python, glibc allocates a thread's state
/// of exceptions at its first use, and ends the process if it cannot. That use must not be a std::bad_alloc.
inline void prepare_to_throw() {
    std::ignore = std::current_exception();
}

/// std::async, on a thread that can report a lack of memory.
template <class function>
[[nodiscard]] auto in_background(function work, std::launch policy = std::launch::async) {
    return std::async(policy, [work = std::move(work)]() mutable {
        prepare_to_throw();
        return work();
    });
}

}  // namespace swsearch::io
