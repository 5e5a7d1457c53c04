#include "app/console.hpp"
#include "app/program.hpp"

int main(int count, char** words) {
    swsearch::app::reserve_standard_streams();
    return swsearch::app::run_program({words, words + count});
}
