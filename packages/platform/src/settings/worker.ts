import { duration, integer, setting } from "./setting.ts";

export const worker = {
  concurrency: setting(integer(1, 100_000).prefault(64), {
    description: "How many tasks a worker runs at once. Waiting tasks do not count",
    placeholder: "N",
  }),
  shutdownGrace: setting(duration("0s", "1d").prefault("25s"), {
    description: "How long a stopping worker lets running steps finish",
    placeholder: "DURATION",
  }),
};
