"""The workloads by name, in the order of a full run."""

import blast_workloads as blast
import cpu_workloads as cpu
import gpu_workloads as gpu
import profile_workloads as profile
import whole_workloads as whole

WORKLOADS = {
    workload.__name__: workload
    for workload in (
        gpu.classic,
        gpu.gzip,
        gpu.half_precision,
        gpu.all_scores,
        gpu.many,
        gpu.as_blastp,
        gpu.copies,
        gpu.short,
        gpu.one_query,
        gpu.long,
        gpu.all_against_all,
        gpu.peptides,
        gpu.reads,
        gpu.heuristics,
        blast.blast_database,
        blast.proteome,
        profile.iterations,
        profile.deep_alignments,
        profile.profiles,
        gpu.memory,
        gpu.nucleotides,
        gpu.chromosomes,
        gpu.sensitive,
        whole.whole,
        gpu.checkpoints,
        cpu.one_core,
        cpu.defaults_one_core,
        cpu.one_core_blastn,
        profile.profiles_one_core,
        whole.whole_one_core,
        whole.classify,
        cpu.lengths,
        cpu.threads,
        cpu.ranks,
    )
}
