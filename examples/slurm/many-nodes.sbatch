#!/bin/bash
# One search on many nodes:  sbatch many-nodes.sbatch -q queries.fa -d uniprot.swdb -o hits.tsv
# One rank drives all GPUs of its node, so the queries reach each node once.
#SBATCH --job-name=swsearch
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=16
#SBATCH --mem=8G
#SBATCH --time=4:00:00

# srun --mpi=list shows what the cluster has. mpirun --bind-to none swsearch-mpi also works here.
exec srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" swsearch-mpi --devices gpu "$@"
