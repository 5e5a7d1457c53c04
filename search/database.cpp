#include "search/database.hpp"

#include "io/error.hpp"
#include "io/packed_writer.hpp"

namespace swsearch {

database_reader::database_reader(const std::string& path, observer& listener)
    : reader_(io::open_sequences(path, {.warn = [&listener](const std::string& message) { listener.warn(message); }})) {
}

io::sequence_chunk database_reader::next(io::chunk_limits limits) {
    io::sequence_chunk chunk = reader_->next(limits);
    size_.sequences += chunk.size();
    size_.residues += chunk.residue_count;
    if (size_.sequences == 0) {
        throw io::error(reader_->name(), "the database has no sequences");
    }
    return chunk;
}

database_size pack_database(const std::string& path, io::output_file& out, observer& listener) {
    database_reader database(path, listener);
    io::packed_writer writer(out);
    for (bool more = true; more;) {
        const io::sequence_chunk chunk = database.next({});
        writer.add(chunk);
        more = chunk.size() > 0;
    }
    return database.read_so_far();
}

}  // namespace swsearch
