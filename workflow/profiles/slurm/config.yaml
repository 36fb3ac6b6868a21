executor: slurm
jobs: 50
keep-going: true
rerun-incomplete: true
# Files written on one node may take a while to show on another.
latency-wait: 60
default-resources:
  mem_mb: 2000
  runtime: 15 # minutes
