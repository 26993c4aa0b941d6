import { harmful } from "./harmful.ts";
import performers from "./performers.ts";
import { triggered } from "./triggered.ts";
import { waiter } from "./waiter.ts";

const wanted: string[] = process.env.CHAOS_AGENTS?.split(",") ?? [];

// Schedules make tasks by themselves, so only the worker that is asked for one of these agents gets it.
export default [
  ...performers,
  ...[triggered, waiter, harmful].filter(({ manifest }) => wanted.includes(manifest.name)),
];
