/** Names Longhaul's extension of A2A: event ids and resume, the paused state, questions and card parameters. */
export const LONGHAUL_EXTENSION_URI = "urn:longhaul:a2a:v1";
