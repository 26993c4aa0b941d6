import type { AdapterHooks } from "@longhaul/agent";
import type { Replay } from "../replay.ts";
import { decodeValue } from "../values.ts";

export function hooksOfCurrentScope({ top, journal, steps }: Replay): AdapterHooks {
  const frame = top.current;
  const { lifetime } = frame;
  const prefix = frame.nameOf("");
  return {
    signal: lifetime.signal,

    endedSteps: () =>
      journal.reachSteps(prefix).map((step) => ({
        name: step.name.slice(prefix.length),
        read: step.type === "step" ? () => decodeValue(step.value) : undefined,
      })),

    whenStartable: () => steps.whenStartable(lifetime),

    stayAwake(): () => void {
      let release = (): void => {};
      steps.whileActive(new Promise<void>((resolve) => (release = resolve)));
      const stopWatching = lifetime.onEnd(release);
      return () => {
        stopWatching();
        release();
      };
    },
  };
}
