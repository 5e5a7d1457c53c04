#!/bin/bash
# A part of the queries in each job of an array:  sbatch array.sbatch -q queries.fa -d uniprot.swdb
# When all have ended, cat hits.*.tsv gives the whole result. A part that failed can be run again by itself, with
# sbatch --array=7 --export=ALL,PARTS=10.
#SBATCH --job-name=swsearch
#SBATCH --array=1-10
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=4:00:00

exec swsearch --devices gpu --shard "$SLURM_ARRAY_TASK_ID/${PARTS:-$SLURM_ARRAY_TASK_COUNT}" \
    -o "$(printf 'hits.%05d.tsv' "$SLURM_ARRAY_TASK_ID")" "$@"
