export { Export } from "./export.ts";
export { generateKey, readPublicKeys } from "./keys.ts";
export type { Deed, Who } from "./record.ts";
export { Recorder } from "./recorder.ts";
export { Trail } from "./trail.ts";
export { type Verdict, verifyTrail } from "./verify.ts";
