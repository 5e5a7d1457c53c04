#include "search/resume/progress_keeper.hpp"

#include <algorithm>
#include <utility>

#include "search/resume/checkpoint.hpp"

namespace swsearch {

progress_keeper::progress_keeper(const search_plan& plan, const database& targets, collector& results,
                                 const search_aids& aids, std::function<void()> flush)
    : batches_(plan.batches),
      results_(results),
      aids_(aids),
      flush_(std::move(flush)),
      done_{.limits = {.sequences = std::min(plan.settings.chunk_size, results.needs().chunk_sequences)},
            .met = std::vector<tally>(plan.batches.size())} {
    if (aids.saved == nullptr) {
        return;
    }
    if (const auto bytes = aids.saved->resume(plan, targets, aids.listener)) {
        aids.listener.note("resuming from " + aids.saved->name());
        done_ = progress::restore(*bytes, batches_, results, aids.saved->name());
        resumes_ = true;
    }
}

void progress_keeper::save() {
    flush_();
    aids_.saved->save(done_.save(batches_, results_));
}

void progress_keeper::save_if_due() {
    if (aids_.saved != nullptr && aids_.saved->is_due()) {
        save();
    }
}

void progress_keeper::stop() {
    if (aids_.saved == nullptr) {
        throw interrupted("the search was stopped");
    }
    save();
    throw interrupted("progress is saved in " + aids_.saved->name() + ", and the same command resumes");
}

}  // namespace swsearch
