// One thread makes all MPI calls. MPI's own waits spin a core, so it polls, and sleeps longer the longer nothing
// happens. An MPI error ends the job, by MPI's default handler.
#include "scheduler/mpi_network.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "scheduler/mailbox.hpp"

namespace swsearch::scheduling {
namespace {

using std::chrono::microseconds;

/// MPI's tags.
enum fragment_kind : std::uint8_t { continued, last, goodbye };

constexpr microseconds shortest_nap(20);
constexpr microseconds longest_nap(1000);

bool is_complete(MPI_Request& request) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
}

}  // namespace

class mpi_network::engine {
public:
    explicit engine(std::size_t fragment_bytes) : fragment_bytes_(fragment_bytes) {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        if (provided < MPI_THREAD_SERIALIZED) {
            MPI_Finalize();
            throw std::runtime_error("this MPI cannot be called from a second thread");
        }
        int size = 0;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        for (int other = rank == 0 ? 1 : 0; other < (rank == 0 ? size : 1); ++other) {
            peers.try_emplace(other, *this, other);
        }
        open_peers_ = peers.size();
        thread_ = std::thread([this] { run(); });
    }

    engine(const engine&) = delete;
    engine& operator=(const engine&) = delete;

    ~engine() {
        for (const auto& [other, link] : peers) {
            post({.to = other, .bytes = {}, .kind = goodbye});
        }
        thread_.join();
        MPI_Finalize();
    }

    struct fragment {
        std::string bytes;
        int kind;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    class peer final : public channel {
    public:
        peer(engine& owner, int other) : owner_(owner), other_(other) {}

        void send(std::string message) override { owner_.post({.to = other_, .bytes = std::move(message)}); }

        std::string receive() override {
            std::optional<std::string> message = inbox.take();
            if (!message) {
                throw channel_closed();
            }
            return std::move(*message);
        }

        mailbox<std::string> inbox;
        std::deque<fragment> arriving;
        std::string assembled;

    private:
        engine& owner_;
        int other_;
    };

    int rank = 0;
    std::map<int, peer> peers;

private:
    struct departure {
        int to;
        std::string bytes;
        fragment_kind kind = last;
        std::vector<MPI_Request> requests{};
    };

    void post(departure message) {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(message));
        has_posted_.notify_one();
    }

    void run() {
        std::size_t goodbyes = 0;
        for (microseconds nap{}; goodbyes < peers.size() || open_peers_ > 0 || !leaving_.empty();) {
            std::list<departure> fresh;
            {
                std::unique_lock lock(mutex_);
                if (nap.count() > 0) {
                    has_posted_.wait_for(lock, nap, [this] { return !posted_.empty(); });
                }
                fresh.swap(posted_);
            }
            const bool sent = !fresh.empty();
            for (departure& message : fresh) {
                goodbyes += message.kind == goodbye ? 1 : 0;
                begin_sending(message);
            }
            leaving_.splice(leaving_.end(), fresh);
            leaving_.remove_if([](departure& message) { return std::ranges::all_of(message.requests, is_complete); });
            const bool received = begin_receiving();
            const bool moving = finish_receiving() || !leaving_.empty();
            // Without hardware for it, a message moves only while MPI is being called.
            nap = sent || received ? microseconds{}
                  : moving         ? shortest_nap
                                   : std::clamp(nap * 5 / 4, shortest_nap, longest_nap);
        }
    }

    void begin_sending(departure& message) const {
        std::string_view rest = message.bytes;
        do {
            const std::string_view part = rest.substr(0, fragment_bytes_);
            rest.remove_prefix(part.size());
            MPI_Isend(part.data(), static_cast<int>(part.size()), MPI_BYTE, message.to,
                      rest.empty() ? message.kind : continued, MPI_COMM_WORLD, &message.requests.emplace_back());
        } while (!rest.empty());
    }

    /// Returns whether anything new has come.
    bool begin_receiving() {
        for (bool any = false;; any = true) {
            int found = 0;
            MPI_Message message = MPI_MESSAGE_NULL;
            MPI_Status status{};
            MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
            if (found == 0) {
                return any;
            }
            int size = 0;
            MPI_Get_count(&status, MPI_BYTE, &size);
            fragment& next = peers.at(status.MPI_SOURCE).arriving.emplace_back(std::string(size, '\0'), status.MPI_TAG);
            MPI_Imrecv(next.bytes.data(), size, MPI_BYTE, &message, &next.request);
        }
    }

    /// Returns whether anything is still on its way.
    bool finish_receiving() {
        bool unfinished = false;
        for (auto& [other, link] : peers) {
            for (; !link.arriving.empty() && is_complete(link.arriving.front().request); link.arriving.pop_front()) {
                fragment& next = link.arriving.front();
                link.assembled =
                    link.assembled.empty() ? std::move(next.bytes) : std::move(link.assembled) + next.bytes;
                if (next.kind == last) {
                    link.inbox.put(std::exchange(link.assembled, {}));
                } else if (next.kind == goodbye) {
                    link.inbox.close();
                    --open_peers_;
                }
            }
            unfinished = unfinished || !link.arriving.empty();
        }
        return unfinished;
    }

    std::size_t fragment_bytes_;
    std::mutex mutex_;
    std::condition_variable has_posted_;
    std::list<departure> posted_;
    std::list<departure> leaving_;
    std::size_t open_peers_ = 0;
    std::thread thread_;
};

mpi_network::mpi_network(std::size_t fragment_bytes) : engine_(std::make_unique<engine>(fragment_bytes)) {}

mpi_network::~mpi_network() = default;

int mpi_network::rank() const {
    return engine_->rank;
}

std::vector<channel*> mpi_network::channels() {
    std::vector<channel*> all;
    for (auto& [other, link] : engine_->peers) {
        all.push_back(&link);
    }
    return all;
}

}  // namespace swsearch::scheduling
