packages:
  - packages/*
  - services/*

# No install script has to run: scarf's and protobufjs's only report, and the others ship prebuilt binaries.
allowBuilds:
  "@scarf/scarf": false
  esbuild: false
  msgpackr-extract: false
  protobufjs: false

# scripts/install.js has installed already; a second install from `pnpm run` would call `prepare` in mid-build.
verifyDepsBeforeRun: false
