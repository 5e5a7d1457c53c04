// For mpirun: messages go to each rank and back, and a rank that waits uses next to no CPU time.
//
//     network_check [bytes of the largest message [bytes of a fragment]]
#include <ctime>
#include <thread>

#include "bench/scheduler/measure.hpp"
#include "scheduler/mpi_network.hpp"

namespace {

using namespace swsearch::scheduling;

char byte_at(std::size_t position) {
    return static_cast<char>(position % 251);
}

void check_echo(channel& link, std::size_t size) {
    std::string message(size, '\0');
    std::ranges::generate(message, [next = std::size_t{0}]() mutable { return byte_at(next++); });
    link.send(std::move(message));
    message = link.receive();
    if (message.size() != size ||
        !std::ranges::all_of(message, [next = std::size_t{0}](char byte) mutable { return byte == byte_at(next++); })) {
        throw std::runtime_error("a message of " + std::to_string(size) + " bytes came back changed");
    }
}

void echo(channel& link) {
    const std::clock_t before = std::clock();
    const double waited = bench::time([&] { (void)link.receive(); });
    const double used = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
    bench::report({{"waited", waited}, {"cpu_seconds", used}});
    try {
        while (true) {
            link.send(link.receive());
        }
    } catch (const channel_closed&) {
        return;
    }
}

}  // namespace

int main(int count, char** words) try {
    const std::size_t largest = bench::argument(count, words, 1, 1'000'000);
    mpi_network network(bench::argument(count, words, 2, std::size_t{1} << 30U));
    if (network.rank() > 0) {
        echo(*network.channels().front());
        return 0;
    }
    std::this_thread::sleep_for(std::chrono::seconds(1));
    for (channel* link : network.channels()) {
        link->send("");
        for (const std::size_t size : {std::size_t{0}, std::size_t{1}, std::size_t{1000}, std::size_t{1001}, largest}) {
            check_echo(*link, size);
        }
    }
} catch (const std::exception& failure) {
    return bench::give_up(failure);
}
