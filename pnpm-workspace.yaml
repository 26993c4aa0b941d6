packages:
  - packages/*
  - services/*

# Both ship prebuilt binaries as optional packages, so no install script has to run.
allowBuilds:
  esbuild: false
  msgpackr-extract: false
