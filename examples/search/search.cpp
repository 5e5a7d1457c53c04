// Searches three proteins for a fragment of ubiquitin.
#include <iostream>
#include <swsearch.hpp>

int main() try {
    const std::vector<std::string_view> queries{"MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEG"};
    const std::vector<std::string_view> targets{"MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKT",
                                                "MLIKVKTLTGKEIEIDIEPTDKVERIKERVEEKEGIPPQQQRLIYSGKQMNDEK",
                                                "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGR"};
    for (const swsearch::api::hit& found : swsearch::api::search(queries, targets, {.max_evalue = 1e-3})) {
        std::cout << "target " << found.target.index << " scores " << found.score << '\n'
                  << "  " << found.query.aligned << "\n  " << found.target.aligned << '\n';
    }
} catch (const std::exception& failure) {
    std::cerr << "search: " << failure.what() << '\n';
    return 1;
}
