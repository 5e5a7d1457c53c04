// What runs before and after the sweeps.
#include "align_kernels/cuda/kernels.hpp"

namespace swsearch::cuda {
namespace {

__device__ std::size_t thread_index() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ std::size_t thread_count() {
    return std::size_t{gridDim.x} * blockDim.x;
}

__device__ unsigned encode_word(unsigned letters, const std::uint8_t* codes) {
    unsigned word = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        word |= unsigned{__ldg(codes + ((letters >> shift) & 0xff))} << shift;
    }
    return word;
}

__global__ void prepare(const prepare_arguments in) {
    for (std::size_t i = thread_index(); i < in.letter_vectors; i += thread_count()) {
        const uint4 letters = in.letters[i];
        in.letters[i] = {encode_word(letters.x, in.codes), encode_word(letters.y, in.codes),
                         encode_word(letters.z, in.codes), encode_word(letters.w, in.codes)};
    }
    for (std::size_t i = thread_index(); i < in.zero_vectors; i += thread_count()) {
        in.zeros[i] = {};
    }
}

__global__ void select(const select_arguments in) {
    for (std::size_t i = thread_index(); i < in.pairs; i += thread_count()) {
        const auto pair = static_cast<std::uint32_t>(i);
        const int score = in.scores[pair];
        if (score < in.thresholds[pair % in.queries]) {
            continue;
        }
        if (const std::uint32_t place = atomicAdd(in.count, 1); place < in.capacity) {
            in.selected[place] = {.query = pair % in.queries, .target = pair / in.queries, .score = score};
        }
    }
}

}  // namespace

const void* prepare_kernel() {
    return reinterpret_cast<const void*>(prepare);
}

const void* select_kernel() {
    return reinterpret_cast<const void*>(select);
}

}  // namespace swsearch::cuda
