/** Makes a worker write a census to the ledger. Both signals are ignored by a process that is still starting. */
export const CENSUS_SIGNAL = "SIGURG";
/** Makes a worker put its wall clock off by the milliseconds in its skew file, which is in its working folder. */
export const SKEW_SIGNAL = "SIGWINCH";

export const skewFile = (pid: number): string => `skew-${pid}`;
