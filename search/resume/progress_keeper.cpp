#include "search/resume/progress_keeper.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "io/error.hpp"
#include "search/resume/checkpoint.hpp"

namespace swsearch {

progress_keeper::progress_keeper(const search_plan& whole, const database& targets, const io::file_watch& files,
                                 lasting_state* carried, const search_aids& aids)
    : files_(files),
      carried_(carried),
      aids_(aids),
      saved_(aids.saved == nullptr ? std::nullopt : aids.saved->resume(whole, targets, files, aids)) {
    if (!saved_) {
        return;
    }
    aids.listener.note("resuming from " + aids.saved->name());
    unread_ = scheduling::message_reader(*saved_);
    if (carried != nullptr) {
        restore([&] { carried->restore(unread_); });
    }
}

void progress_keeper::begin_round(const search_plan& plan, collector& results, std::function<void()> flush) {
    batches_ = &plan.batches;
    results_ = &results;
    flush_ = std::move(flush);
    done_ = {.limits = {.sequences = std::min(plan.settings.chunk_size, results.needs().chunk_sequences)},
             .met = std::vector<tally>(plan.batches.size())};
    resumes_ = saved_ && !aids_.saved->has_dropped_output();
    if (!saved_) {
        return;
    }
    restore([&] { done_ = progress::restore(unread_, plan.batches, results); });
    saved_.reset();
    if (!resumes_) {
        std::fill_n(done_.met.begin(), std::exchange(done_.written, 0), tally());
        results.forget_written();
    }
}

void progress_keeper::restore(const std::function<void()>& read) const try {
    read();
} catch (const std::out_of_range& cause) {
    throw io::error(aids_.saved->name(),
                    std::string("the checkpoint is damaged: ") + cause.what() + "; remove it to start again");
}

void progress_keeper::require_intact_inputs() const {
    files_.require_mapped_unchanged();
}

void progress_keeper::save(bool is_last) {
    flush_();
    require_intact_inputs();
    files_.require_unchanged();
    if (aids_.saved != nullptr) {
        scheduling::message_writer out;
        if (carried_ != nullptr) {
            carried_->save(out);
        }
        done_.save(out, *batches_, *results_);
        aids_.saved->save(out.take(), is_last);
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
