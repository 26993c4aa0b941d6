# A workspace of its own, so that the peers are installed for the benchmark alone.
packages: []

allowBuilds:
  "@scarf/scarf": false

verifyDepsBeforeRun: false
