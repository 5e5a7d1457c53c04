// swsearch-mpi. Rank 0 is swsearch, and alone has a command line, messages and an exit status. The others help it.
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "align_kernels/cpu/thread_pool.hpp"
#include "app/console.hpp"
#include "app/program.hpp"
#include "scheduler/mpi_network.hpp"
#include "search/hosts/cluster.hpp"

namespace {

struct launcher {
    const char* size;
    const char* rank;
};

/// Open MPI's, MPICH's and its relatives', and srun. The innermost comes first: mpirun may itself run under srun.
constexpr std::array<launcher, 3> launchers{{{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                             {"PMI_SIZE", "PMI_RANK"},
                                             {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};

/// For a process that MPI takes for a whole job. If the launcher started several, each would run the entire search.
bool has_wrong_launcher() {
    for (const auto [size_name, rank_name] : launchers) {
        const char* size = std::getenv(size_name);
        const char* rank = std::getenv(rank_name);
        if (size == nullptr || rank == nullptr) {
            continue;
        }
        const bool several = std::string_view(size) != "1";
        if (several && std::string_view(rank) == "0") {
            std::fprintf(stderr,
                         "swsearch: error: %s processes were started (%s), but MPI sees only one: use the launcher of "
                         "the MPI that swsearch-mpi was built with, or srun --mpi=pmix\n",
                         size, size_name);
        }
        return several;
    }
    return false;
}

}  // namespace

int main(int count, char** words) try {
    swsearch::app::reserve_standard_streams();
    swsearch::cpu::unbind_thread();
    swsearch::scheduling::mpi_network network;
    const std::vector<swsearch::scheduling::channel*> links = network.channels();
    if (network.rank() == 0) {
        return links.empty() && has_wrong_launcher() ? 2 : swsearch::app::run_program({words, words + count}, links);
    }
    // These go to all ranks, and rank 0 may need the others while it saves a checkpoint.
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGUSR1, SIG_IGN);
    swsearch::help_search(*links.front(), swsearch::view_of_host(), network.rank());
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "swsearch: error: %s\n", failure.what());
    return 1;
}
