#include "search/resume/progress_keeper.hpp"

#include <algorithm>
#include <utility>

#include "search/resume/checkpoint.hpp"

namespace swsearch {

progress_keeper::progress_keeper(const search_plan& plan, const database& targets, const io::file_watch& files,
                                 collector& results, const search_aids& aids, std::function<void()> flush)
    : batches_(plan.batches),
      files_(files),
      results_(results),
      aids_(aids),
      flush_(std::move(flush)),
      done_{.limits = {.sequences = std::min(plan.settings.chunk_size, results.needs().chunk_sequences)},
            .met = std::vector<tally>(plan.batches.size())} {
    if (aids.saved == nullptr) {
        return;
    }
    if (const auto bytes = aids.saved->resume(plan, targets, files, aids)) {
        aids.listener.note("resuming from " + aids.saved->name());
        done_ = progress::restore(*bytes, batches_, results, aids.saved->name());
        resumes_ = !aids.saved->has_dropped_output();
        if (!resumes_) {
            std::fill_n(done_.met.begin(), std::exchange(done_.written, 0), tally());
            results.forget_written();
        }
    }
}

void progress_keeper::require_intact_inputs() const {
    files_.require_mapped_unchanged();
    if (aids_.query_files != nullptr) {
        aids_.query_files->require_mapped_unchanged();
    }
}

void progress_keeper::save(bool is_last) {
    flush_();
    require_intact_inputs();
    files_.require_unchanged();
    if (aids_.saved != nullptr) {
        aids_.saved->save(done_.save(batches_, results_), is_last);
    }
}

void progress_keeper::save_if_due() {
    if (aids_.saved != nullptr && aids_.saved->is_due() && aids_.saved->await_hash(aids_.interrupt)) {
        save();
    }
}

void progress_keeper::finish() {
    save(true);
}

void progress_keeper::stop() {
    if (aids_.saved == nullptr) {
        throw interrupted("the search was stopped");
    }
    aids_.saved->await_hash(aids_.interrupt);
    save();
    throw interrupted("progress is saved in " + aids_.saved->name() + ", and the same command resumes");
}

}  // namespace swsearch
