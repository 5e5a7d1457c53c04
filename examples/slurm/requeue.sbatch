#!/bin/bash
# A search longer than the time limit:  sbatch requeue.sbatch -q queries.fa -d uniprot.swdb -o hits.tsv
# Two minutes before the limit Slurm sends SIGUSR1, swsearch saves its progress, and the job queues again.
#SBATCH --job-name=swsearch
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# The signal goes to job steps, hence srun. For many nodes, use the srun line of many-nodes.sbatch.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" swsearch --devices gpu --checkpoint "checkpoint.$SLURM_JOB_ID" "$@"
status=$?
if ((status == 75)); then
    exec scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
