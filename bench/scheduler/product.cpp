// A job with a library call for its kernel: C = A × B through cuBLAS, a band of rows in each task.
//
//     [mpirun -n 2] product [rows [megabits per second]]
#include <cublas_v2.h>

#include <algorithm>
#include <random>

#include "bench/scheduler/compare_caching.hpp"

namespace {

using namespace swsearch::scheduling;

void check_blas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw device_failure(cublasGetStatusString(status));
    }
}

void multiply(range rows, const context& here) {
    // Each slot has its own thread, and so its own handle.
    thread_local const std::shared_ptr<cublasContext> blas = [&] {
        cublasHandle_t handle = nullptr;
        check_blas(cublasCreate(&handle));
        check_blas(cublasSetStream(handle, here.stream));
        return std::shared_ptr<cublasContext>(handle, cublasDestroy);
    }();
    const auto size = static_cast<int>(here.regions[0].size() / sizeof(float) / rows.size());
    const float one = 1;
    const float zero = 0;
    // cuBLAS stores columns, so it is given B × A.
    check_blas(cublasSgemm(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, size, static_cast<int>(rows.size()), size, &one,
                           here.data<float>(1), size, here.data<float>(0), size, &zero, here.data<float>(2), size));
}

bench::problem make_product(std::size_t size) {
    const pinned<float> a(size * size);
    const pinned<float> b(size * size);
    const pinned<float> c(size * size);
    // With small whole numbers, every order of summing gives the same floats.
    std::mt19937 random(1);
    std::ranges::generate(a.values(), [&] { return static_cast<float>(random() % 17) - 8; });
    std::ranges::generate(b.values(), [&] { return static_cast<float>(random() % 17) - 8; });
    std::vector<float> expected(size * size);
#pragma omp parallel for
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t k = 0; k < size; ++k) {
            for (std::size_t column = 0; column < size; ++column) {
                expected[row * size + column] += a.values()[row * size + k] * b.values()[k * size + column];
            }
        }
    }

    const auto jobs = [=](std::size_t devices, bool /*placed*/) {
        std::ranges::fill(c.values(), NAN);
        const auto regions = [size, left = array(a.values()), right = array(b.values()),
                              out = array(c.values())](range rows) {
            const range band{rows.begin * size, rows.end * size};
            return std::vector{reads(left.part(band)), reads(right.whole()), writes(out.part(band))};
        };
        return std::vector{job{.blocks = size,
                               .blocks_per_task = (size + bench::bands - 1) / bench::bands,
                               .regions = regions,
                               .kernel = multiply,
                               .device = [=](range rows) { return rows.begin * devices / size; }}};
    };
    return {.jobs = jobs, .is_right = [=] { return std::ranges::equal(c.values(), expected); }};
}

}  // namespace

int main(int count, char** words) {
    return bench::compare_caching(count, words, multiply, make_product);
}
