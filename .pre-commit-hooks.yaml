# Both hooks use the shadercost that is installed, and the repository's shadercost.yml.
- id: shadercost-check
  name: shadercost check
  description: Fail if the commit makes a shader slower or adds a finding.
  entry: shadercost check --base HEAD
  language: system
  pass_filenames: false
- id: shadercost-run
  name: shadercost run
  description: Fail if any shader does not compile or breaks a rule.
  entry: shadercost run
  language: system
  pass_filenames: false
