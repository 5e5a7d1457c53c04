#pragma once

#include <atomic>
#include <cstddef>
#include <exception>

namespace swsearch::cpu {

/// Calls work(state, i) for every i below `count`, handing indices in order to whichever of `threads` OpenMP threads
/// is free. Each thread has a state of its own from make_state(). The first exception ends the loop and is rethrown.
template <class factory, class function>
void parallel_for(std::size_t count, int threads, factory make_state, function work) {
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
#pragma omp parallel num_threads(threads) if (count > 1)
    try {
        auto state = make_state();
        for (std::size_t i = next++; i < count; i = next++) {
            work(state, i);
        }
    } catch (...) {
        next = count;
#pragma omp critical
        if (!failure) {
            failure = std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace swsearch::cpu
