#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "scheduler/channel.hpp"

namespace swsearch::scheduling {

/// Channels between rank 0 and each other rank. It starts and ends MPI, so a process can have only one, ever.
class mpi_network {
public:
    /// MPI counts in 32 bits, so a message goes in fragments.
    explicit mpi_network(std::size_t fragment_bytes = std::size_t{1} << 30U);
    mpi_network(const mpi_network&) = delete;
    mpi_network& operator=(const mpi_network&) = delete;
    /// Closes the channels, which wakes the ranks that wait on them, and waits until those have closed theirs.
    ~mpi_network();

    [[nodiscard]] int rank() const;
    /// On rank 0, to ranks 1, 2 and so on. On the others, one to rank 0.
    [[nodiscard]] std::vector<channel*> channels();

private:
    class engine;
    std::unique_ptr<engine> engine_;
};

}  // namespace swsearch::scheduling
