export { DestinationRefused, Destinations, LOOPBACK } from "./destinations.ts";
export { type GuardedFetch, guardedFetch } from "./guarded-fetch.ts";
