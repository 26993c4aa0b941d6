export { createFanout } from "./fanout.ts";
