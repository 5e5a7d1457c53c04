#include "search/resume/progress.hpp"

#include <stdexcept>

namespace swsearch {

void progress::save(scheduling::message_writer& out, const query_batches& batches, saved_state& results) const {
    out.put(limits.sequences, limits.bytes, written);
    for (std::size_t batch = 0; batch < met.size(); ++batch) {
        met[batch].save(out.put(batches[batch].size));
    }
    results.save(out);
}

progress progress::restore(scheduling::message_reader& in, const query_batches& batches, saved_state& results) {
    progress found{.limits = {}, .met = std::vector<tally>(batches.size())};
    in.get_into(found.limits.sequences, found.limits.bytes, found.written);
    bool fits = found.limits.sequences > 0 && found.limits.bytes > 0 && found.written <= found.met.size();
    for (std::size_t batch = 0; batch < found.met.size(); ++batch) {
        fits = in.get<std::size_t>() == batches[batch].size && fits;
        found.met[batch].restore(in);
    }
    results.restore(in);
    if (!fits || !in.at_end()) {
        throw std::out_of_range("it does not fit the queries");
    }
    return found;
}

}  // namespace swsearch
