#pragma once

#include <functional>

#include "io/file_watch.hpp"
#include "search/aids.hpp"
#include "search/resume/progress.hpp"
#include "search/search_plan.hpp"

namespace swsearch {

/// Holds a search's progress and, if the aids have a checkpoint, restores it from there and saves it there. It
/// saves nothing once an input has been written to.
class progress_keeper {
public:
    /// `flush` brings the output up to date. The other arguments must outlive this. Throws io::error for a checkpoint
    /// that is damaged or of another search. `files` watches the database from before its first record was read.
    progress_keeper(const search_plan& plan, const database& targets, const io::file_watch& files, collector& results,
                    const search_aids& aids, std::function<void()> flush);

    [[nodiscard]] bool resumes() const { return resumes_; }
    [[nodiscard]] progress& done() { return done_; }

    /// For moments at which the progress, the collector and the sink agree. Saves if that is due.
    void save_if_due();
    /// Saves, and throws `interrupted`.
    [[noreturn]] void stop();
    /// Does whichever of the two the aids ask for.
    void attend() { aids_.interrupt.stop_requested() ? stop() : save_if_due(); }
    /// Comes before anything is written that was made from the inputs. Throws io::error if that may be wrong.
    void require_intact_inputs() const;
    /// Comes when all work is done but the sink's last. It saves, so that a result that cannot be delivered is not
    /// lost.
    void finish();

private:
    void save(bool is_last = false);

    const query_batches& batches_;
    const io::file_watch& files_;
    collector& results_;
    const search_aids& aids_;
    std::function<void()> flush_;
    progress done_;
    bool resumes_ = false;
};

}  // namespace swsearch
