import { Fault, quote } from "./fault.ts";
import type { Frame } from "./frame.ts";
import { Lifetime } from "./lifetime.ts";
import type { Replay } from "./replay.ts";
import { changedKind } from "./waits.ts";

/**
 * Runs every branch, on replay too, so that the losers get as far as they did at first. Then the winner is the one that
 * was recorded, or else the first to settle.
 */
export async function race(
  { journal, outbox }: Replay,
  frame: Frame,
  name: string,
  codes: Record<string, () => unknown>,
): Promise<{ winner: string; value: unknown }> {
  const recorded = journal.find(name);
  if (recorded && recorded.type !== "race") throw changedKind(name);
  if (recorded && !Object.hasOwn(codes, recorded.winner)) {
    throw new Fault(
      "agent_misuse",
      `The race ${quote(name)} was won by ${quote(recorded.winner)}, a branch that it no longer has. Keep the branch, or give the race a new name.`,
    );
  }

  const branches = Object.entries(codes).map(([key, code]) => {
    const lifetime = new Lifetime(frame.lifetime);
    const result = frame.child(`${name}/${key}`, lifetime).run(code);
    const settled = result.then(
      () => key,
      () => key,
    );
    return { key, lifetime, result, settled };
  });
  const contenders = branches.filter(({ key }) => key === (recorded?.winner ?? key));
  const winner = await Promise.race(contenders.map(({ settled }) => settled));

  for (const { key, lifetime } of branches)
    if (key !== winner) lifetime.end(`The race ${quote(name)} was won by ${quote(winner)}.`);
  if (!recorded && !frame.lifetime.ended) outbox.push((change) => change.record({ type: "race", name, winner }));
  await journal.expect(name);
  return { winner, value: await branches.find(({ key }) => key === winner)?.result };
}
