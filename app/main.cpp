#include "app/program.hpp"

int main(int count, char** words) {
    return swsearch::app::run_program({words + 1, words + count});
}
