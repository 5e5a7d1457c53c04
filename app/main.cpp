#include "align_kernels/cpu/thread_pool.hpp"
#include "app/console.hpp"
#include "app/program.hpp"

int main(int count, char** words) {
    swsearch::app::reserve_standard_streams();
    swsearch::cpu::unbind_thread();
    return swsearch::app::run_program({words, words + count}, {}, swsearch::app::output_terminal());
}
