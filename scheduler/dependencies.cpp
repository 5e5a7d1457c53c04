#include "scheduler/dependencies.hpp"

namespace swsearch::scheduling {

bool dependencies::add(std::uint64_t id, std::span<const access> regions) {
    for (const access& use : regions) {
        const auto follow = [&](const std::multimap<std::uint64_t, range>& earlier) {
            for (const auto& [other, bytes] : earlier) {
                if (other != id && bytes.overlaps(use.where.bytes) && followers_[other].insert(id).second) {
                    ++awaited_[id];
                }
            }
        };
        array_users& users = users_[use.where.array.get()];
        follow(users.writers);
        if (use.writes) {
            follow(users.readers);
        }
        (use.writes ? users.writers : users.readers).emplace(id, use.where.bytes);
    }
    return !awaited_.contains(id);
}

std::vector<std::uint64_t> dependencies::remove(std::uint64_t id, std::span<const access> regions) {
    for (const access& use : regions) {
        array_users& users = users_[use.where.array.get()];
        users.readers.erase(id);
        users.writers.erase(id);
        if (users.readers.empty() && users.writers.empty()) {
            users_.erase(use.where.array.get());
        }
    }
    std::vector<std::uint64_t> freed;
    if (const auto followers = followers_.extract(id)) {
        for (const std::uint64_t follower : followers.mapped()) {
            if (--awaited_[follower] == 0) {
                awaited_.erase(follower);
                freed.push_back(follower);
            }
        }
    }
    return freed;
}

}  // namespace swsearch::scheduling
