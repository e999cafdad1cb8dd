families: [{name: G76, cores: [G99]}]
counters:
  - {name: gpu_active, since: G71, columns: ["Busy*"]}
  - {name: idle, kind: mean, weight: gpu_active, formula: "max(1, 2 * (gpu_active - idle)) / most(tiles, 3)", note: "{}"}
