// Replays the trace of a search on one GPU on many simulated ones, through the real scheduler.
//
//     simulate trace.json [copies of the database [microseconds to feed a task]]
//
// A kernel takes as long as it did among the eleven others of a full card, even when fewer run, so the end of a
// simulated search is slower than a real one's. Tasks are fed as fast as the trace's reader read them, unless a time
// is given.
#include <deque>
#include <fstream>
#include <map>
#include <numeric>

#include "bench/scheduler/measure.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/simulated_device.hpp"

namespace {

using namespace swsearch::scheduling;

constexpr std::size_t slots = 16;
constexpr std::size_t kernels = 12;

struct measured_task {
    std::uint64_t size = 0;
    per_stage<double> seconds;
    double read = 0;
};

std::vector<measured_task> read_trace(const std::string& path) {
    std::map<std::uint64_t, measured_task> by_number;
    std::map<double, int> changes;  // in the number of running kernels
    double kernel_seconds = 0;
    const auto trace = nlohmann::json::parse(std::ifstream(path));
    for (const auto& event : trace.at("traceEvents")) {
        measured_task& work = by_number[event.at("args").at("task")];
        const std::string name = event.at("name");
        const double begin = event.at("ts").get<double>() / 1e6;
        const double time = event.at("dur").get<double>() / 1e6;
        work.read += name == "read" ? time : 0;
        work.seconds.download += name == "download" ? time : 0;
        work.seconds.readback += name == "readback" ? time : 0;
        if (name == "kernel") {
            work.size = event.at("args").at("size");
            kernel_seconds += work.seconds.kernel = time;
            ++changes[begin];
            --changes[begin + time];
        }
    }
    double busy = 0;
    for (int running = 0; const auto& [moment, change] : changes) {
        busy += running == 0 ? -moment : running + change == 0 ? moment : 0;
        running += change;
    }
    std::vector<measured_task> tasks;
    for (auto& [number, work] : by_number) {
        // So that a full simulated card has the real one's throughput.
        work.seconds.kernel *= kernels * busy / kernel_seconds;
        tasks.push_back(work);
    }
    return tasks;
}

double simulate(const std::vector<measured_task>& tasks, std::size_t copies, const std::vector<double>& speeds) {
    virtual_clock time;
    std::map<std::uint64_t, per_stage<double>> by_size;
    for (const measured_task& work : tasks) {
        by_size[work.size] = work.seconds;
    }
    std::deque<simulated_device> cards;
    std::vector<device*> devices;
    for (const double speed : speeds) {
        const auto seconds = [&by_size, speed](const task& work, stage step) {
            return by_size.at(work.size)[step] / (step == stage::kernel ? speed : 1);
        };
        devices.push_back(
            &cards.emplace_back(time, device_traits{.name = {}, .slots = slots, .engines = {slots, kernels, slots}},
                                device_model{seconds}));
    }
    // The search's buffer holds about fifty chunks.
    scheduler pool(devices, {.max_tasks = 50, .simulated = &time});
    for (std::size_t copy = 0; copy < copies; ++copy) {
        for (const measured_task& work : tasks) {
            time.sleep(from_seconds(work.read));
            pool.submit({.size = work.size, .stages = {.kernel = [](const context&) {}}});
        }
    }
    pool.finish();
    return seconds(time.now().time_since_epoch());
}

}  // namespace

int main(int count, char** words) try {
    if (count < 2) {
        throw std::invalid_argument("name a file from swsearch --trace");
    }
    std::vector<measured_task> tasks = read_trace(words[1]);
    const std::size_t copies = bench::argument(count, words, 2, 400);
    double reading = 0;
    double computing = 0;
    for (measured_task& work : tasks) {
        work.read = count > 3 ? static_cast<double>(bench::argument(count, words, 3, 0)) / 1e6 : work.read;
        reading += work.read;
        computing += work.seconds.kernel / kernels;
    }
    const double alone = simulate(tasks, copies, {1});
    bench::report({{"seconds_on_one", alone}, {"gpus_that_the_reader_feeds", computing / reading}});
    const std::vector<double> mix{1, 1, 1, 0.5, 0.5, 0.25, 0.25, 0.05};
    for (const auto& speeds : {std::vector(8, 1.0), mix, std::vector(64, 1.0), std::vector(512, 1.0)}) {
        const double sum = std::reduce(speeds.begin(), speeds.end());
        const double seconds = simulate(tasks, copies, speeds);
        bench::report(
            {{"gpus", speeds.size()}, {"speed", sum}, {"seconds", seconds}, {"efficiency", alone / sum / seconds}});
    }
} catch (const std::exception& failure) {
    return bench::give_up(failure);
}
