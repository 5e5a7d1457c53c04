#include "search/hosts/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "scheduler/message.hpp"
#include "scheduler/proxy.hpp"
#include "search/engine/gpu_worker.hpp"
#include "search/hosts/remote_tasks.hpp"

namespace swsearch {
namespace {

using scheduling::channel;
using scheduling::message_reader;
using scheduling::message_writer;

struct greeting {
    std::string cores_key;
    std::string gpus_key;
    int cores;
};

std::string greet(const host_view& own) {
    return message_writer()
        .put_list(std::string_view(SWSEARCH_VERSION))
        .put_list(own.host + ' ' + own.core_set)
        .put_list(own.host + ' ' + visible_gpus())
        .put(own.cores)
        .take();
}

greeting read_greeting(const std::string& bytes) {
    message_reader message(bytes);
    if (const std::string_view version = message.get_text(); version != SWSEARCH_VERSION) {
        throw std::runtime_error(fmt::format("one rank runs swsearch {} and another {}", SWSEARCH_VERSION, version));
    }
    return {std::string(message.get_text()), std::string(message.get_text()), message.get<int>()};
}

portion portion_of(const std::vector<greeting>& all, std::size_t own, std::string greeting::* key) {
    const auto count_to = [&](std::size_t end) {
        return static_cast<std::size_t>(std::ranges::count(std::span(all).first(end), all[own].*key, key));
    };
    return {.index = count_to(own), .count = count_to(all.size())};
}

void put_devices(message_writer& message, const device_choice& choice) {
    message.put(choice.choose, choice.threads, choice.gpu_memory, choice.gpu_arithmetic, choice.process);
    message.put_list(choice.list).put_list(choice.simd);
}

device_choice get_devices(message_reader& message) {
    device_choice choice;
    message.get_into(choice.choose, choice.threads, choice.gpu_memory, choice.gpu_arithmetic, choice.process);
    choice.list = message.get_list<int>();
    choice.simd = message.get_text();
    return choice;
}

}  // namespace

cluster::cluster(std::vector<channel*> helpers, const host_view& own, const cluster_request& request,
                 observer& listener)
    : helpers_(std::move(helpers)), listener_(listener), shared_(shared_database::find(request.database_paths)) {
    std::vector<greeting> all{read_greeting(greet(own))};
    for (channel* link : helpers_) {
        all.push_back(read_greeting(link->receive()));
    }
    const auto devices_of = [&](std::size_t process) {
        device_choice choice = request.devices;
        choice.process = portion_of(all, process, &greeting::gpus_key);
        if (choice.divides_threads) {
            const auto [index, count] = portion_of(all, process, &greeting::cores_key);
            choice.threads = std::max(1, static_cast<int>((all[process].cores + count - 1 - index) / count));
        }
        return choice;
    };
    own_devices_ = devices_of(0);
    for (std::size_t process = 1; process < all.size(); ++process) {
        message_writer message;
        put_devices(message, devices_of(process));
        for (std::size_t file = 0; shared_ && file < request.database_paths.size(); ++file) {
            message.put_list(std::filesystem::absolute(request.database_paths[file]).native());
        }
        helpers_[process - 1]->send(message.take());
    }
    for (channel* link : helpers_) {
        if (const auto seen = message_reader(link->receive()).get_list<std::uint64_t>();
            shared_ && seen != shared_->identity()) {
            shared_.reset();
        }
    }
}

std::unique_ptr<task_describer> cluster::describer_for(const search_plan& plan) const {
    return make_describer(plan);
}

std::vector<std::unique_ptr<scheduling::device>> cluster::connect() {
    std::vector<std::unique_ptr<scheduling::device>> hosts;
    for (channel* link : helpers_) {
        if (const std::string warning = link->receive(); !warning.empty()) {
            listener_.warn(warning);
        }
        hosts.push_back(std::make_unique<scheduling::proxy>(
            *link, [this](const std::string& message) { listener_.warn(message); }));
    }
    return hosts;
}

void help_search(channel& master, const host_view& own, int rank) try {
    master.send(greet(own));
    const std::string setup = master.receive();
    message_reader message(setup);
    const device_choice choice = get_devices(message);
    std::vector<std::string> paths;
    while (!message.at_end()) {
        paths.emplace_back(message.get_text());
    }
    const std::unique_ptr<shared_database> shared = shared_database::find(paths);
    master.send(message_writer().put_list(shared ? shared->identity() : std::vector<std::uint64_t>()).take());

    const std::string name = fmt::format("rank {} on {}", rank, own.host);
    cpu::thread_pool threads(choice.threads);
    opened_workers opened;
    try {
        opened = open_workers(choice, threads);
    } catch (const std::exception& failure) {
        master.send("");
        scheduling::refuse_relay(master, name + ": " + failure.what());
        return;
    }
    master.send(opened.warning.empty() ? "" : name + ": " + opened.warning);
    const std::vector<worker>& workers = opened.workers;
    scheduling::relay(master, devices_of(workers),
                      [&](std::string_view description) { return rebuild_task(description, shared.get(), workers); },
                      {.host = name});
} catch (const scheduling::channel_closed&) {  // NOLINT(bugprone-empty-catch): the master has said why it went
}

}  // namespace swsearch
