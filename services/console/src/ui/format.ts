const UNITS = [
  { name: "d", ms: 86_400_000 },
  { name: "h", ms: 3_600_000 },
  { name: "m", ms: 60_000 },
  { name: "s", ms: 1000 },
];

/** Such as `340 ms`, `4.2 s` and `3h 5m`. */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 59_500) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  let rest = Math.round(ms / 1000) * 1000;
  const amounts = UNITS.filter((unit) => rest >= unit.ms).map((unit) => {
    const amount = Math.floor(rest / unit.ms);
    rest -= amount * unit.ms;
    return amount > 0 ? `${amount}${unit.name}` : "";
  });
  return amounts.slice(0, 2).join(" ").trim();
}

/** Such as `5m ago` and `in 2d`. */
export function relative(time: number, now: number): string {
  const distance = Math.abs(now - time);
  // Rounded, so that a wait of three days does not open with two left.
  const unit = UNITS.find(({ ms }) => distance >= ms * 0.99);
  if (!unit || distance < 3000) return "just now";
  const amount = `${Math.round(distance / unit.ms)}${unit.name}`;
  return time < now ? `${amount} ago` : `in ${amount}`;
}

export const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
export const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
export const hourAndMinute = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export const shortId = (id: string): string => id.slice(0, 8);
