duration_s: 2
shader_cores: 4
counters:
  "Mali Job Manager Cycles:GPU cycles": 1.2G
  "Mali Job Manager Cycles:JS0 cycles": 1140M
  "Mali Core Cycles:Tripipe cycles": 1000M
  load_store_cycles: 800M
  load_store_instructions: 400,000,000
  nonfragment_load: 35%
