// swsearch._core: the C++ API with Python's types and exceptions. swsearch/_core.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <exception>
#include <mutex>
#include <tuple>
#include <utility>

#include "align_kernels/cpu/thread_pool.hpp"
#include "api/swsearch.hpp"
#include "io/report/html_parts.hpp"

namespace nb = nanobind;
using namespace swsearch::api;

namespace {

/// Files may hold any bytes.
nb::object decoded(std::string_view bytes) {
    PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace");
    return text != nullptr ? nb::steal(text) : throw nb::python_error();
}

std::string string_of(nb::handle bytes) {
    const auto given = nb::cast<nb::bytes>(bytes);
    return {given.c_str(), given.size()};
}

/// A list of paths, or a pair of a name and what a file would hold.
input input_of(nb::handle given) {
    if (nb::isinstance<nb::tuple>(given)) {
        return input::text(string_of(given[0]), string_of(given[1]));
    }
    std::vector<std::string> paths;
    for (const nb::handle one : given) {
        paths.push_back(string_of(one));
    }
    return paths;
}

std::vector<record> records_of(const nb::list& pairs) {
    std::vector<record> records;
    for (const nb::handle pair : pairs) {
        records.push_back({string_of(pair[0]), string_of(pair[1])});
    }
    return records;
}

named_options named_by(const nb::dict& given) {
    named_options named;
    for (const auto [name, value] : given) {
        named[string_of(name)] = nb::isinstance<nb::bytes>(value)   ? option_value(string_of(value))
                                 : nb::isinstance<nb::bool_>(value) ? option_value(nb::cast<bool>(value))
                                 : nb::isinstance<nb::int_>(value)  ? option_value(nb::cast<std::int64_t>(value))
                                                                    : option_value(nb::cast<double>(value));
    }
    return named;
}

/// Only for calls by way of _running.run. If the interpreter ends first, taking the GIL back aborts the process.
template <class function>
auto without_gil(function work) {
    const nb::gil_scoped_release released;
    std::ignore = std::current_exception();  // glibc allocates for this now, and not when memory has run out
    return work();
}

/// Holds what a search has to say until Python asks, so that none of its threads ever needs the GIL.
class watch {
public:
    void stop() { stop_.request_stop(); }

    [[nodiscard]] options options_for(const nb::dict& named) {
        return {.warn =
                    [this](const std::string& message) {
                        const std::scoped_lock lock(mutex_);
                        warnings_.push_back(message);
                    },
                .named = named_by(named),
                .stop = stop_.get_token(),
                .on_progress =
                    [this](const progress& now) {
                        const std::scoped_lock lock(mutex_);
                        latest_ = now;
                    }};
    }

    [[nodiscard]] std::tuple<std::size_t, std::size_t, std::optional<double>> latest() {
        const std::scoped_lock lock(mutex_);
        return {latest_.round, latest_.rounds, latest_.share};
    }

    [[nodiscard]] nb::list take_warnings() {
        std::unique_lock lock(mutex_);
        const std::vector<std::string> messages = std::exchange(warnings_, {});
        lock.unlock();
        nb::list taken;
        for (const std::string& message : messages) {
            taken.append(decoded(message));
        }
        return taken;
    }

private:
    std::stop_source stop_;
    std::mutex mutex_;
    std::vector<std::string> warnings_;
    progress latest_{.round = 1, .rounds = 1, .share = std::nullopt};
};

/// A forked process has none of an engine's threads, so it can neither use one of its parent's nor destroy it.
class process_engine {
public:
    explicit process_engine(const nb::dict& named)
        : engine_(std::make_unique<engine>(hardware::automatic, std::nullopt, named_by(named))) {}
    process_engine(const process_engine&) = delete;
    process_engine& operator=(const process_engine&) = delete;
    ~process_engine() {
        if (is_inherited()) {
            std::ignore = engine_.release();
        }
    }

    [[nodiscard]] bool is_inherited() const { return ::getpid() != process_; }

    /// Each row has those columns, and then the places of the target and the query.
    [[nodiscard]] nb::list search(const std::vector<std::string>& columns, const query_set& queries,
                                  const database& targets, const nb::dict& named, watch& watcher) const {
        const options chosen = watcher.options_for(named);
        nb::list rows;
        for (const hit& found : without_gil([&] { return engine_->search(queries, targets, chosen); })) {
            nb::list row;
            for (const std::string& name : columns) {
                const column_value value = found[name];
                const auto* text = std::get_if<std::string>(&value);
                row.append(text != nullptr ? decoded(*text) : nb::cast(value));
            }
            row.append(found.target.index);
            row.append(found.query.index);
            rows.append(row);
        }
        return rows;
    }

    [[nodiscard]] nb::object score(const query_set& queries, const database& targets, const nb::dict& named,
                                   watch& watcher) const {
        const options chosen = watcher.options_for(named);
        auto made =
            without_gil([&] { return std::make_unique<score_matrix>(engine_->score(queries, targets, chosen)); });
        score_matrix& matrix = *made;
        const nb::capsule owner(made.release(), [](void* own) noexcept { delete static_cast<score_matrix*>(own); });
        return nb::cast(nb::ndarray<nb::numpy, int>(matrix.scores.data(), {matrix.targets, matrix.queries}, owner));
    }

    void write(const nb::bytes& path, const nb::bytes& format, const query_set& queries, const database& targets,
               const nb::dict& named, watch& watcher) const {
        without_gil([&, name = string_of(path), layout = string_of(format), chosen = watcher.options_for(named)] {
            engine_->write(name, layout, queries, targets, chosen);
        });
    }

private:
    std::unique_ptr<engine> engine_;
    pid_t process_ = ::getpid();
};

query_set load_queries(nb::handle source, bool are_profiles, watch& watcher) {
    return without_gil([&, names = input_of(source), chosen = watcher.options_for({})] {
        return are_profiles ? query_set::load_profiles(names, chosen.warn) : query_set::load(names, chosen.warn);
    });
}

nb::list labels_of(const query_set& queries) {
    nb::list all;
    for (const label& one : queries.labels()) {
        all.append(nb::make_tuple(decoded(one.id), decoded(one.title), one.length));
    }
    return all;
}

database load_database(nb::handle source, const nb::dict& named, watch& watcher) {
    return without_gil([names = input_of(source), chosen = watcher.options_for(named)] {
        return database::load(names, chosen.warn, chosen.named, chosen.stop);
    });
}

database stream_database(nb::handle source, const nb::dict& named) {
    return without_gil(
        [names = input_of(source), chosen = named_by(named)] { return database::stream(names, chosen); });
}

nb::list all_records(const database& targets) {
    const auto bytes = [](std::string_view text) { return nb::bytes(text.data(), text.size()); };
    nb::list all;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        all.append(nb::make_tuple(bytes(targets.header(index)), bytes(targets.letters(index))));
    }
    return all;
}

void raise_as(PyObject* type, const std::exception& failure, int code = 0) {
    const nb::object message = decoded(failure.what());
    PyErr_SetObject(type, (code == 0 ? nb::make_tuple(message) : nb::make_tuple(code, message)).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
    std::rethrow_exception(thrown);
} catch (const file_error& failure) {
    raise_as(failure.code == 0 ? PyExc_ValueError : PyExc_OSError, failure, failure.code);
} catch (const std::invalid_argument& refusal) {
    raise_as(PyExc_ValueError, refusal);
} catch (const out_of_memory& failure) {
    raise_as(PyExc_MemoryError, failure);
}

using place_tuple = std::tuple<std::size_t, std::size_t, std::size_t>;
/// The members of a shown_hit, in their order.
using hit_tuple = std::tuple<std::size_t, std::string, place_tuple, place_tuple, double, double, double, std::string>;

std::string html_section(std::string title, std::size_t length, std::size_t targets, std::size_t alignments,
                         const std::vector<hit_tuple>& hits) {
    namespace io = swsearch::io;
    const auto range_of = [](place_tuple place) {
        return io::shown_range{get<0>(place), get<1>(place), get<2>(place)};
    };
    io::shown_query view{std::move(title), length, targets, alignments};
    for (const auto& [rank, name, query, target, identity, bits, evalue, letters] : hits) {
        view.hits.push_back({rank, name, range_of(query), range_of(target), identity, bits, evalue, letters});
    }
    return io::html_section(view, "", "to_pandas() has them all.");
}

}  // namespace

NB_MODULE(_core, core) {  // NOLINT(*): the macro's own code
    // Loading this module must not leave Python, and the processes that it starts, on one core.
    swsearch::cpu::unbind_thread();
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    core.attr("version") = std::string(version()).c_str();
    core.def("scope_of", [](const nb::bytes& name) -> std::optional<int> {
        const std::optional<scope> where = scope_of(string_of(name));
        return where ? std::optional(static_cast<int>(*where)) : std::nullopt;
    });
    core.attr("html_style") = std::string(swsearch::io::html_style()).c_str();
    core.def("html_section", html_section);
    nb::class_<watch>(core, "Watch")
        .def(nb::init<>())
        .def("stop", &watch::stop)
        .def("latest", &watch::latest)
        .def("take_warnings", &watch::take_warnings);
    nb::class_<query_set>(core, "Queries")
        .def_static("own", [](const nb::list& records) { return query_set::own(records_of(records)); })
        .def_static("load", load_queries)
        .def("labels", labels_of);
    nb::class_<database>(core, "Targets")
        .def_static("own", [](const nb::list& records) { return database::own_records(records_of(records)); })
        .def_static("load", load_database)
        .def_static("stream", stream_database)
        .def_static("exists", [](const nb::bytes& name) { return database::exists(string_of(name)); })
        .def("size", &database::size)
        .def("records", all_records)
        .def("header", [](const database& targets, std::size_t index) { return decoded(targets.header(index)); });
    nb::class_<process_engine>(core, "Engine")
        .def(nb::init<const nb::dict&>())
        .def("is_inherited", &process_engine::is_inherited)
        .def("search", &process_engine::search)
        .def("score", &process_engine::score)
        .def("write", &process_engine::write);
}
