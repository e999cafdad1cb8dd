# Rules that need only a compiler's report, so they work on `import` too.
rules:
  - id: registers/spill
    summary: Values do not fit in the work registers and go to the stack
    severity: error
    soften_when: estimated
    when: spills
    unit: LS
    at: peak
    message: >-
      {if(estimated, "likely spills", "spills")} registers to the stack on {core} ({spill_bytes} bytes)
    advice: Keep fewer values alive at once, lower their precision, or split the shader.
    explanation: |
      A thread that needs more registers than the core has keeps the rest in memory, so every thread pays for extra
      loads and stores. The finding points at the line where the most values are live. Stack that only holds an
      indexed array is no spill; see registers/stack-array.
      A spill that malioc reports is an error. One that the estimator predicts is a warning.
    example: |
      // All the samples are live until the last has arrived:
      vec4 a = texture(s, uv0), b = texture(s, uv1), c = texture(s, uv2); // and twenty more
      colour = combine(a, b, c);
      // Use each one as it arrives:
      vec4 sum = texture(s, uv0);
      sum += texture(s, uv1);

  - id: registers/occupancy
    summary: So many work registers that fewer threads run at once
    severity: warning
    soften_when: estimated
    thresholds: {min_percent: 100, within_reach: 48}
    idle_when: near_register_limit
    quiet_when: work_registers > thresholds.within_reach
    # On Midgard, stages other than fragment lose nothing with up to 8 registers.
    when: >-
      occupancy < thresholds.min_percent
      and not (known(architecture) and architecture == "Midgard" and stage != "fragment" and work_registers <= 8)
    at: peak
    message: >-
      {work_registers} work registers {if(estimated, "likely leave", "leave")} room for only {occupancy}% of the
      threads on {core}
    advice: Keep fewer values alive at once, or lower their precision. A register holds two mediump values.
    explanation: |
      A core hides the wait for memory by running other threads. Above 32 work registers it holds half as many; on
      Midgard the steps are above 4 and above 8. Movement within a step costs nothing. Over within_reach registers, no
      small edit gets back to the step, so the finding is listed only while it is new.
    example: |
      highp vec4 tint = texture(palette, uv);    // four registers
      mediump vec4 tint = texture(palette, uv);  // two

  - id: registers/uniform-overflow
    summary: The uniform registers are full, so other uniforms are loaded in each thread
    severity: warning
    soften_when: not "LS" in bound
    # It names no uniform to mend, except in the change that adds one. The shader's hotspot names its loads.
    quiet_when: "true"
    thresholds: {registers: 128}
    # malioc's releases disagree on what 100% is, so the count decides. Midgard's share depends on the work registers.
    when: >-
      uniform_registers >= thresholds.registers or (known(uniform_percent) and uniform_percent >= 100
      and architecture == "Midgard")
    unit: LS
    message: >-
      all {uniform_registers} uniform registers are {if(estimated, "likely in use", "in use")} on {core}, so each
      thread loads any further uniforms from memory{if("LS" in bound, ", and load/store bounds the shader", "")}
    advice: Make uniforms mediump, shorten uniform arrays, or combine values on the CPU.
    explanation: |
      Uniforms and constants are free to read while they fit in the uniform registers. Those that do not fit become
      load/store work in every thread. It is a warning where load/store is the bound unit, and otherwise a note that is
      listed only while it is new.
    example: |
      uniform highp vec4 palette[48];    // 192 registers
      uniform mediump vec4 palette[48];  // 96

  - id: precision/low-fp16-share
    summary: An arithmetic-bound fragment shader does little of its work in 16 bits
    severity: warning
    soften_when: estimated
    thresholds: {min_percent: 25, min_cycles: 0.5}
    when: >-
      stage == "fragment" and "A" in bound and fp16_percent < thresholds.min_percent
      and cycles >= thresholds.min_cycles and not (known(uses_late_zs_test) and uses_late_zs_test)
      and (not estimated or could_be_mediump)
    # precision/could-be-mediump then names the declarations, and has the saving.
    idle_when: could_be_mediump
    unit: A
    message: >-
      {if(estimated, "likely bound", "bound")} by arithmetic on {core}, and only {fp16_percent}% of it is 16-bit
    advice: Use mediump for colours and directions. Keep positions, texture coordinates and depth highp.
    explanation: |
      Two 16-bit operations take the place of one 32-bit operation. Vertex shaders, shaders that write depth and
      very short shaders are left alone. precision/could-be-mediump names the declarations that can change.
      An estimate is not enough by itself: that analysis must have found some.
    example: |
      precision mediump float;
      in highp vec2 uv;

  - id: budget/cycles
    summary: A shader takes more cycles than its budget
    severity: error
    soften_when: budget_source == "device"
    # The total is no bound on a path, so where the longest is unknown only the shortest can show an overrun.
    when: if(known(longest.cycles), cycles, shortest.cycles) > budget_cycles
    message: >-
      {if(known(longest.cycles), "takes", "takes at least")} {if(known(longest.cycles), cycles, shortest.cycles)}
      cycles on {core}{if(estimated, " (estimate)", "")}, over the budget of {budget_cycles}
    advice: Start with the busiest unit, {unit}.
    explanation: |
      The cost is the busiest unit on the longest path. To exceed a budget that the config's `gate` sets is an error.
      To exceed one that follows from a target's shader_cores, clock_mhz, resolution and fps is a warning.
    example: |
      targets:
        - {core: Mali-G76, shader_cores: 10, clock_mhz: 720, resolution: 1920x1080, fps: 60}

  - id: budget/unchecked
    summary: A shader has a budget, and a loop with no known count
    severity: error
    soften_when: budget_source == "device"
    when: known(open_loop) and known(budget_cycles) and not shortest.cycles > budget_cycles
    at: loop
    message: >-
      this loop has no known count, so the budget of {budget_cycles} cycles on {core} cannot be checked
    advice: With a typical value, add {assume}.
    explanation: |
      A cost that grows with a loop's count is within no budget until that count is known.
    example: |
      // shadercost: assume lightCount = 8
      for (int i = 0; i < lightCount; i++)

  - id: cost/hotspot
    summary: Where the cycles of one of the costliest shaders are
    severity: note
    analysis: hotspot
    thresholds: {min_cycles: 1, costly_cycles: 8}
    explanation: |
      Each of the ten costliest shaders of each stage and core gets one. It names the unit that bounds the shader, the
      few lines or functions that hold most of that unit, and how far the cost can fall before another unit bounds it.
      It is no fault, so it never fails a run, and a check has none. Below min_cycles it is only counted. It is listed from
      costly_cycles for a fragment, or half that where the graph shows a particular cure; other stages need more.
    example: |
      for (int i = 0; i < 64; i++)
          occlusion += sampleAt(kernel[i]);  // a uniform array, indexed in a loop: load/store

  - id: cost/unbounded-path
    summary: The longest path is unknown, as a loop has no known count
    severity: note
    when: known(total.cycles) and not known(longest.cycles)
    quiet_when: known(open_loop) and (stage != "fragment" or not known(loop_setting))
    at: loop
    message: >-
      {if(known(open_loop), if(open_loop == "undetermined", "this loop's count cannot be worked out, so the cost on",
      "this loop's count is set at run time, so the cost on"),
      "the longest path is unknown, so the total, which counts a loop's body once, stands in for it on")}
      {if(known(core), core, "this core")}{if(known(open_loop), " is ", "")}{if(known(open_loop), cycles_text,
      "")}{if(known(open_loop) and estimated, " (estimate)", "")}
    advice: >-
      {if(known(assume), "Set a limit that these cores can afford. Until the count is stated, the shader is ranked as if
      the loop ran once: with your own value, add ", "Cost the shader from its source, so that its loops are counted")}{if(known(assume),
      assume, "")}.
    explanation: |
      A loop that a uniform bounds, or that ends when its data says so, has no longest path. Until its count is
      assumed, the shader is ranked as if the loop ran once, and may cost far more than it seems to. A fragment shader's
      count that one uniform sets is a setting to choose, so that is listed. Others follow the data, and are listed only
      while they are new; the cost of a trip is still in the tables.
    example: |
      // shadercost: assume lightCount = 8
      for (int i = 0; i < lightCount; i++)

      // shadercost: assume trips = 20
      while (sceneDistance(position) > 0.001)

  - id: depth/late-zs
    summary: The depth and stencil test or update has to wait for the shader
    severity: warning
    soften_when: not (known(uses_late_zs_test) and uses_late_zs_test)
    when: uses_late_zs_test or uses_late_zs_update
    # With no source, as in an import, a late test may have a cure that cannot be seen.
    quiet_when: >-
      not known(late_zs_cure) and (known(late_zs_cause) or not (known(uses_late_zs_test) and uses_late_zs_test))
    at: late_zs
    message: >-
      {if(known(late_zs_cause), "the shader ", "")}{if(known(late_zs_cause), late_zs_cause, "")}{if(known(late_zs_cause), ": ",
      "")}{if(known(uses_late_zs_test) and uses_late_zs_test,
      "depth is tested late, so hidden fragments are shaded too",
      "depth is updated late, so later fragments at the same pixel wait")}
    advice: >-
      {if(known(late_zs_cure), late_zs_cure, if(known(late_zs_cause) and late_zs_cause == "writes memory",
      "Declare `layout(early_fragment_tests) in;` if hidden fragments need not write.",
      "Keep that to the permutations that need it, and draw those after opaque objects."))}
    explanation: |
      Writing gl_FragDepth, a buffer or an image turns off the early depth test and hidden surface removal, which is a warning. A discard
      only delays the depth update, which alpha testing cannot avoid, so that is a note.
      Either is often what the shader is for, so it is listed only while it is new, or where there is something to do: a
      uniform switches it off, the depth is the fragment's own, or a shader with a colour output writes memory.
    example: |
      #if ALPHA_TEST
          if (albedo.a < 0.5) discard;
      #endif

  - id: suppression/unused
    summary: An ignore comment silences nothing
    severity: warning
    analysis: unused-suppression
    explanation: |
      `// shadercost: ignore ID reason` silences that rule on its own line or, standing alone, on the next line of code.
      One that silences nothing would hide a later problem, or has a misspelt id.
    example: |
      // shadercost: ignore precision/could-be-mediump these colours are HDR
      in highp vec4 radiance;
