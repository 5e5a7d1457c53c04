#include "search/resume/progress.hpp"

#include <stdexcept>

#include "io/error.hpp"

namespace swsearch {

std::string progress::save(search_plan& plan) const {
    scheduling::message_writer out;
    out.put(limits.sequences, limits.bytes, completed);
    for (std::size_t batch = 0; batch < met.size(); ++batch) {
        met[batch].save(out.put(plan.batches[batch].size));
    }
    plan.results->save(out);
    return out.take();
}

progress progress::restore(std::string_view bytes, search_plan& plan, const std::string& name) try {
    scheduling::message_reader in(bytes);
    progress found{.limits = {}, .met = std::vector<tally>(plan.batches.size())};
    in.get_into(found.limits.sequences, found.limits.bytes, found.completed);
    bool fits = found.limits.sequences > 0 && found.limits.bytes > 0 && found.completed <= found.met.size();
    for (std::size_t batch = 0; batch < found.met.size(); ++batch) {
        fits = in.get<std::size_t>() == plan.batches[batch].size && fits;
        found.met[batch].restore(in);
    }
    plan.results->restore(in);
    if (!fits || !in.at_end()) {
        throw std::out_of_range("it does not fit the queries");
    }
    return found;
} catch (const std::out_of_range& cause) {
    throw io::error(name, std::string("the checkpoint is damaged: ") + cause.what() + "; remove it to start again");
}

}  // namespace swsearch
