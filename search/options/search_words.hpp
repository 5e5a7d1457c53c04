// A search's options as typed, and what they mean. The program and the API share them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/database/database_choice.hpp"
#include "search/engine/device_choice.hpp"
#include "search/settings.hpp"

namespace swsearch {

/// Empty means not given.
struct search_words {
    std::string blast_program;  ///< if the command has one of BLAST+'s names
    std::vector<std::string> queries, profiles, databases, subjects;
    std::string output = "-", format = "6";
    std::string taxa, taxon_list, unwanted_taxa, unwanted_taxon_list, id_list, unwanted_id_list;
    std::string mode, task, matrix, gap_open, gap_extend, reward, penalty;
    std::string strand = "both", query_code = "1", database_code = "1";
    std::string max_hits, evalue, min_score = "1", database_size, culling_limit = "0";
    std::string max_alignments, rank, max_drop, min_identity = "0", min_query_cover = "0", min_target_cover = "0";
    std::string iterations = "1", inclusion_evalue = "0.002";
    std::string devices = "auto", threads, simd, gpu_memory, gpu_arithmetic = "auto";
    std::string chunk_size = "8192", order = "fifo", wait_tasks = "0";
    std::string checkpoint, checkpoint_interval = "300", shard;
    std::string stats, trace;
    /// Only the commands with BLAST+'s names have these.
    std::string word_size, seg, dust, composition_method, descriptions, alignments;
    bool mask_lower_case = false;
    bool ungapped = false;
    bool plain = false;
    std::optional<bool> composition;
    bool keep_ties = false;
    bool quiet = false;

    [[nodiscard]] bool is_blast() const { return !blast_program.empty(); }
};

/// Each throws usage_error.
[[nodiscard]] device_choice read_devices(const search_words& words);
[[nodiscard]] database_choice read_database(const search_words& words);
[[nodiscard]] search_settings read_settings(const search_words& words);

}  // namespace swsearch
