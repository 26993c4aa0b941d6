/** What a message's text asks of a server: `steps 10`, `ticks 500 20`. Any other text is echoed. */
export interface Order {
  verb: string;
  count: number;
  gapMs: number;
}

export function readOrder(text: string): Order {
  const [verb = "", count, gapMs] = text.split(" ", 3);
  return { verb, count: Number(count), gapMs: Number(gapMs) };
}

/** A clock that all processes of one machine share. */
export function machineMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
