rules:
  - id: team/wide
    thresholds: {most: 32}
    when: not (stage in ["vertex"]) or work_registers * 2 / -1 < min(thresholds.most, abs(before.longest.T))
    message: "{{{work_registers:.1%}}} {if(known(bound), 'a', core)}"
  - {id: team/discard, pattern: '\bdiscard\b', paths: ["a/**"], message: "{match}"}
  - {id: registers/spill, severity: off}
