#include "bench/scheduler/compare_caching.hpp"

#include <deque>
#include <thread>

#include "bench/scheduler/measure.hpp"
#include "scheduler/mpi_network.hpp"
#include "scheduler/proxy.hpp"
#include "scheduler/relay.hpp"

namespace swsearch::scheduling::bench {
namespace {

/// A model of a slow link: in each direction, a message arrives when its bits have had time to.
class slow_link final : public channel {
public:
    slow_link(channel& fast, double bits_per_second) : fast_(fast), bits_per_second_(bits_per_second) {}

    void send(std::string message) override { fast_.send(std::move(message)); }

    std::string receive() override {
        std::string message = fast_.receive();
        std::this_thread::sleep_for(from_seconds(8 * static_cast<double>(message.size()) / bits_per_second_));
        return message;
    }

private:
    channel& fast_;
    double bits_per_second_;
};

/// Bytes are those to and from the devices from `counted` on.
void compare(const problem& test, const std::vector<device*>& devices, std::size_t counted, std::size_t runs) {
    const auto run = [&](caching cache, nlohmann::json& facts) {
        const std::vector<job> jobs = test.jobs(devices.size(), cache == caching::placed);
        scheduler pool(devices, {.cache = cache});
        const double seconds = time([&] { run_jobs(pool, jobs); });
        require(test.is_right(), "the result");
        const std::vector<device_usage> usage = pool.usage();
        facts["sent"] = facts["received"] = 0;
        for (const device_usage& used : std::span(usage).subspan(counted)) {
            facts["sent"] = facts["sent"].get<std::uint64_t>() + used.bytes_sent;
            facts["received"] = facts["received"].get<std::uint64_t>() + used.bytes_received;
        }
        return seconds;
    };
    nlohmann::json facts{{"devices", devices.size()}, {"last", devices.back()->traits().name}};
    run(caching::placed, facts);
    using enum caching;
    for (const auto& [name, cache] : {std::pair{"off", off}, {"on", on}, {"placed", placed}}) {
        facts["cache"] = name;
        const double seconds = median(runs, [&] { return run(cache, facts); });
        facts["seconds"] = seconds;
        report(facts);
    }
}

}  // namespace

int compare_caching(int count, char** words, const job_kernel& kernel,
                    const std::function<problem(std::size_t)>& make) try {
    const std::size_t size = argument(count, words, 1, 4096);
    const double bits_per_second = count > 2 ? 1e6 * static_cast<double>(argument(count, words, 2, 0)) : INFINITY;
    mpi_network network;
    std::deque<slow_link> links;
    for (channel* fast : network.channels()) {
        links.emplace_back(*fast, bits_per_second);
    }
    cuda_device gpu(network.rank() % count_gpus());
    if (network.rank() > 0) {
        relay(links.front(), {&gpu}, [&](std::string_view description) {
            return relayed_task{.stages = job_stages(description, [&](std::string_view) { return kernel; })};
        });
        return 0;
    }

    const problem test = make(size);
    std::vector<device*> devices{&gpu};
    if (links.empty()) {
        compare(test, devices, 0, 5);
        cuda_device second(1 % count_gpus());
        compare(test, {&gpu, &second}, 0, 5);
        return 0;
    }
    std::deque<proxy> hosts;
    for (channel& link : links) {
        devices.push_back(&hosts.emplace_back(link));
    }
    compare(test, devices, 1, count > 2 ? 1 : 3);
    return 0;
} catch (const std::exception& failure) {
    return give_up(failure);
}

}  // namespace swsearch::scheduling::bench
