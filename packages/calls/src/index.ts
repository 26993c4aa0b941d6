export { Calls } from "./calls.ts";
export type { Delivery } from "./delivery.ts";
export type { Route, Target } from "./routing.ts";
