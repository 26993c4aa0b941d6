export { createFanout, type Fanout, type FanoutOptions } from "./fanout.ts";
