#pragma once

#include "search/align/aligner.hpp"
#include "search/engine/engine.hpp"
#include "search/plan/search_plan.hpp"

namespace swsearch {

/// Aligns on the engine's threads.
class cpu_aligner final : public aligner {
public:
    /// Both must outlive this.
    cpu_aligner(const search_plan& plan, engine& machine) : plan_(plan), machine_(machine) {}

    void align(const alignment_request& request) override;

private:
    /// On this thread.
    void align_some(const alignment_request& request, std::span<region> some) const;

    const search_plan& plan_;
    engine& machine_;
};

}  // namespace swsearch
