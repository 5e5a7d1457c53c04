#!/bin/bash
# All GPUs of one node:  sbatch one-node.sbatch -q queries.fa -d uniprot.swdb -o hits.tsv
#SBATCH --job-name=swsearch
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=16
#SBATCH --mem=8G
#SBATCH --time=4:00:00

# Without --devices gpu, a node whose driver is broken would search on its CPU.
exec swsearch --devices gpu "$@"
