// Products of integer matrices. simd.cpp includes this once for each instruction set, and the compiler makes vectors of
// the inner loop.

HWY_BEFORE_NAMESPACE();
namespace swsearch::cpu::HWY_NAMESPACE {

inline void multiply(const product_work& work) {
    constexpr std::size_t rows = product_work::granule;
    constexpr std::size_t columns = 2;
    const std::size_t depth = work.depth;
    for (std::size_t output = 0; output < work.outputs; output += columns) {
        const std::int16_t* HWY_RESTRICT weights = work.weights + output * depth;
        for (std::size_t row = 0; row < work.rows; row += rows) {
            const std::int16_t* HWY_RESTRICT inputs = work.inputs + row * work.stride;
            std::int32_t sums[rows * columns] = {};  // NOLINT(modernize-avoid-c-arrays): these stay in registers
            for (std::size_t at = 0; at < depth; ++at) {
                HWY_UNROLL(8)
                for (std::size_t sum = 0; sum < rows * columns; ++sum) {
                    sums[sum] += inputs[sum / columns * work.stride + at] * weights[sum % columns * depth + at];
                }
            }
            HWY_UNROLL(8)
            for (std::size_t sum = 0; sum < rows * columns; ++sum) {
                work.sums[(row + sum / columns) * work.outputs + output + sum % columns] = sums[sum];
            }
        }
    }
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
