#include "search/resume/progress_keeper.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "io/error.hpp"
#include "search/resume/checkpoint.hpp"

namespace swsearch {

progress_keeper::progress_keeper(const search_plan& whole, const database& targets, const io::file_watch& files,
                                 saved_state* carried, const search_hooks& hooks)
    : files_(files),
      carried_(carried),
      hooks_(hooks),
      saved_(hooks.saved == nullptr ? std::nullopt : hooks.saved->resume(whole, targets, files, hooks)) {
    if (!saved_) {
        return;
    }
    hooks.listener.note("resuming from " + hooks.saved->name());
    unread_ = scheduling::message_reader(*saved_);
    if (carried != nullptr) {
        restore([&] { carried->restore(unread_); });
    }
}

void progress_keeper::begin_round(const search_plan& plan, saved_state& results, std::function<void()> flush) {
    batches_ = &plan.batches;
    results_ = &results;
    flush_ = std::move(flush);
    done_ = {.limits = {.sequences = std::min(plan.settings.chunk_size, results.most_chunk_sequences())},
             .met = std::vector<tally>(plan.batches.size())};
    resumes_ = saved_ && !hooks_.saved->has_dropped_output();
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
    throw io::error(hooks_.saved->name(),
                    std::string("the checkpoint is damaged: ") + cause.what() + "; remove it to start again");
}

void progress_keeper::require_intact_inputs() const {
    files_.require_mapped_unchanged();
}

void progress_keeper::save(bool is_last) {
    flush_();
    require_intact_inputs();
    files_.require_unchanged();
    if (hooks_.saved != nullptr) {
        scheduling::message_writer out;
        if (carried_ != nullptr) {
            carried_->save(out);
        }
        done_.save(out, *batches_, *results_);
        hooks_.saved->save(out.take(), is_last);
    }
}

void progress_keeper::save_if_due() {
    if (hooks_.saved != nullptr && hooks_.saved->is_due() && hooks_.saved->await_hash(hooks_.interrupt)) {
        save();
    }
}

void progress_keeper::finish() {
    save(true);
}

void progress_keeper::stop() {
    if (hooks_.saved == nullptr) {
        throw interrupted("the search was stopped");
    }
    hooks_.saved->await_hash(hooks_.interrupt);
    save();
    throw interrupted("progress is saved in " + hooks_.saved->name() + ", and the same command resumes");
}

}  // namespace swsearch
