// The passes that turn a request into exact scores, on any back end:
//
//     bound, narrow ─ pairs that may reach their floor ─▶ exact, narrow ─ pairs that overflow ─▶ exact, wider ─▶ …
//
// Where many pairs would reach their floor, the first pass is the exact one. No choice made here changes a result.
#pragma once

#include <cstdint>
#include <memory>

#include "align_kernels/ladder/pass.hpp"

namespace swsearch {

enum class bounding : std::uint8_t {
    where_it_pays,
    always,  ///< for tests, wherever the back end has such a rung
};

[[nodiscard]] std::unique_ptr<scanner> make_ladder(std::unique_ptr<back_end> kernels,
                                                   bounding rule = bounding::where_it_pays);

}  // namespace swsearch
