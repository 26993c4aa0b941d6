packages:
  - packages/*
  - services/*

# Both ship prebuilt binaries as optional packages, so no install script has to run.
allowBuilds:
  esbuild: false
  msgpackr-extract: false

# scripts/install.js has installed already; a second install from `pnpm run` would call `prepare` in mid-build.
verifyDepsBeforeRun: false
