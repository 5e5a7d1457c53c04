#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/packed/file_watch.hpp"
#include "search/plan/search_plan.hpp"
#include "search/request/observer.hpp"
#include "search/resume/progress.hpp"

namespace swsearch {

/// Holds a search's progress and, if the hooks have a checkpoint, restores it from there and saves it there. It
/// saves nothing once an input has been written to.
class progress_keeper {
public:
    /// All arguments must outlive this, and `carried`, which goes from one round to the next, may be null. Throws
    /// io::error for a checkpoint that is damaged or of another search. `files` watches the database from before its
    /// first record was read.
    progress_keeper(const search_plan& whole, const database& targets, const io::file_watch& files,
                    saved_state* carried, const search_hooks& hooks);

    /// The other calls are for the latest round, whose plan and collector must still exist. The first round goes on
    /// from the checkpoint. `flush` brings the output up to date.
    void begin_round(const search_plan& plan, saved_state& results, std::function<void()> flush);

    [[nodiscard]] bool resumes() const { return resumes_; }
    [[nodiscard]] progress& done() { return done_; }

    /// For moments at which the progress, the collector and the sink agree. Saves if that is due.
    void save_if_due();
    /// Saves, and throws `interrupted`.
    [[noreturn]] void stop();
    /// Does whichever of the two the hooks ask for.
    void attend() { hooks_.interrupt.stop_requested() ? stop() : save_if_due(); }
    /// Comes before anything is written that was made from the inputs. Throws io::error if that may be wrong.
    void require_intact_inputs() const;
    /// Comes when all work is done but the sink's last. It saves, so that a result that cannot be delivered is not
    /// lost.
    void finish();

private:
    void save(bool is_last = false);
    /// Calls `read`, and takes std::out_of_range from it for damage.
    void restore(const std::function<void()>& read) const;

    const io::file_watch& files_;
    saved_state* carried_;
    const search_hooks& hooks_;
    std::optional<std::string> saved_;  ///< until the first round has begun
    scheduling::message_reader unread_{""};

    const query_batches* batches_ = nullptr;
    saved_state* results_ = nullptr;
    std::function<void()> flush_;
    progress done_;
    bool resumes_ = false;
};

}  // namespace swsearch
