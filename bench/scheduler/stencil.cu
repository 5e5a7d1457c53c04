// Jobs that follow each other: ten steps of heat flow on a chip, a band of rows in each task.
//
//     [mpirun -n 2] stencil [rows [megabits per second]]
#include <algorithm>
#include <numeric>
#include <random>

#include "bench/scheduler/compare_caching.hpp"

namespace {

using namespace swsearch::scheduling;

constexpr int steps = 10;

/// The new temperature of a cell. No heat crosses the chip's edge, so there a cell is its own neighbour.
__host__ __device__ float heat(const float* cell, float power, long row, long column, long size) {
    const float around = cell[row > 0 ? -size : 0] + cell[row + 1 < size ? size : 0] + cell[column > 0 ? -1 : 0] +
                         cell[column + 1 < size ? 1 : 0];
    constexpr float ambient = 80;
    return *cell + 0.5F * power + 0.125F * (around - 4 * *cell) + 0.0625F * (ambient - *cell);
}

__global__ void heat_band(const float* before, const float* power, float* after, long first_row, long size) {
    if (const long column = blockIdx.x * blockDim.x + threadIdx.x; column < size) {
        const long cell = blockIdx.y * size + column;
        after[cell] = heat(before + cell, power[cell], first_row + blockIdx.y, column, size);
    }
}

void step_band(range rows, const context& here) {
    const auto size = static_cast<long>(here.regions[1].size() / sizeof(float) / rows.size());
    heat_band<<<dim3((size + 255) / 256, rows.size()), 256, 0, here.stream>>>(
        here.data<float>(0) + (rows.begin > 0 ? size : 0), here.data<float>(1), here.data<float>(2),
        static_cast<long>(rows.begin), size);
}

std::vector<float> on_cpu(std::vector<float> before, std::span<const float> power, long size) {
    std::vector<float> after(before.size());
    for (int step = 0; step < steps; ++step, before.swap(after)) {
#pragma omp parallel for
        for (long cell = 0; cell < size * size; ++cell) {
            after[cell] = heat(&before[cell], power[cell], cell / size, cell % size, size);
        }
    }
    return before;
}

bench::problem make_stencil(std::size_t size) {
    const std::array grids{pinned<float>(size * size), pinned<float>(size * size)};
    const pinned<float> power(size * size);
    std::vector<float> start(size * size);
    std::mt19937 random(1);
    std::ranges::generate(start, [&] { return std::uniform_real_distribution(320.0F, 340.0F)(random); });
    std::ranges::generate(power.values(), [&] { return std::uniform_real_distribution(0.0F, 1.0F)(random); });
    const std::vector<float> expected = on_cpu(start, power.values(), static_cast<long>(size));

    const auto jobs = [=](std::size_t devices, bool placed) {
        std::ranges::copy(start, grids[0].values().begin());
        const std::array heats{array(grids[0].values()), array(grids[1].values())};
        const array powers(power.values());
        const std::size_t band_rows = (size + bench::bands - 1) / bench::bands;
        std::vector<job> all;
        for (int step = 0; step < steps; ++step) {
            const auto regions = [=](range rows) {
                const range band{rows.begin * size, rows.end * size};
                const range with_borders{std::max(band.begin, size) - size, std::min(band.end + size, size * size)};
                return std::vector{reads(heats[step % 2].part(with_borders)), reads(powers.part(band)),
                                   writes(heats[1 - step % 2].part(band))};
            };
            all.push_back({.blocks = size,
                           .blocks_per_task = band_rows,
                           .regions = regions,
                           .kernel = step_band,
                           .keeps_results = step + 1 < steps});
            // Each device starts with an equal stretch. Placement keeps it there; without, bands are dealt anew.
            std::vector<std::size_t> deal(bench::bands);
            std::iota(deal.begin(), deal.end(), 0);
            if (step > 0) {
                std::ranges::shuffle(deal, std::mt19937(step));
            }
            if (step == 0 || !placed) {
                all.back().device = [=](range rows) { return deal[rows.begin / band_rows] * devices / bench::bands; };
            }
        }
        return all;
    };
    const auto close = [](float a, float b) { return std::abs(a - b) < 1e-3F; };
    return {.jobs = jobs, .is_right = [=] { return std::ranges::equal(grids[steps % 2].values(), expected, close); }};
}

}  // namespace

int main(int count, char** words) {
    return bench::compare_caching(count, words, step_band, make_stencil);
}
