import { type ReactNode, useEffect, useState } from "react";
import { dateAndTime, duration, relative } from "./format.ts";

/** The time, drawn again every `everyMs`. With none, it does not tick. */
export function useNow(everyMs: number | undefined): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (everyMs === undefined) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function Ago({ at }: { at: string }): ReactNode {
  const time = Date.parse(at);
  const now = useNow(Math.abs(Date.now() - time) < 60_000 ? 1000 : 20_000);
  return (
    <time dateTime={at} title={dateAndTime.format(time)}>
      {relative(time, now)}
    </time>
  );
}

/** With no end, it counts on. */
export function Elapsed({ from, to }: { from: string; to?: string }): ReactNode {
  const now = useNow(to ? undefined : 1000);
  return duration((to ? Date.parse(to) : now) - Date.parse(from));
}
