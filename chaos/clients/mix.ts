import type { Act, Plan } from "../agent/plan.ts";
import { withChildren } from "../agent/plan.ts";
import type { Random } from "../random.ts";
import type { DoorName } from "./doors.ts";

/** A task, and how its caller behaves. */
export interface Scenario {
  /** In place of an A2A send. */
  door?: DoorName;
  plan: Plan;
  send: "streaming" | "immediate" | "blocking";
  /** Sends the first message twice at once, and once more after the end. */
  repeats?: boolean;
  webhook?: boolean;
  /** A second reader joins after this long. */
  watchAfterMs?: number;
  cancelAfterMs?: number;
  /** How long each question and approval waits. */
  answerAfterMs?: number;
}

const some = (count: number, make: () => Act): Act[] => Array.from({ length: count }, make);

const step = (random: Random): Act => ({
  do: "step",
  chunks: random.between(1, 3),
  pauseMs: random.between(0, 60),
  failsOnce: random.chance(0.05),
});
const sleep = (random: Random): Act => ({ do: "sleep", ms: random.between(50, 1500) });

function call(random: Random): Act {
  const acts = [step(random), random.pick<Act>([step(random), sleep(random), { do: "ask" }])];
  return { do: "call", acts, stream: random.chance(0.5) };
}

const KINDS: ((random: Random) => Act[])[] = [
  // With no step, a task's claim is stored together with its result.
  () => [{ do: "note" }],
  (random) => [step(random)],
  (random) => [{ do: "step", chunks: random.between(10, 30), pauseMs: random.between(5, 60) }],
  (random) => [{ do: "note" }, ...some(random.between(2, 5), () => step(random)), { do: "note" }],
  (random) => [step(random), { do: "ask" }, { do: "note" }, { do: "ask" }, step(random)],
  (random) => [step(random), { do: "approval" }, step(random), { do: "approval" }],
  (random) => [{ do: "note" }, step(random), sleep(random), step(random)],
  (random) => [step(random), call(random), step(random)],
];

/** A few run for longer than a lease, so that a worker which wakes up finds some still running elsewhere. */
const long = (random: Random): Act[] => some(random.between(4, 8), () => ({ do: "step", chunks: 4, pauseMs: 300 }));

const changing = (random: Random): Act[] => [step(random), { do: "approval", changes: true }, step(random)];

/** With a database, a wait of this length ends just before, during or after its task's hand-over. */
const aroundTheMove = (random: Random): number => random.between(1000, 3000);

/** With `isFirstRelease`, it leaves out the doors and the approvals that change, which that release cannot serve. */
export function scenarioOf(label: string, random: Random, { isFirstRelease = false } = {}): Scenario {
  const kinds = isFirstRelease ? KINDS : [...KINDS, changing];
  const scenario: Scenario = {
    plan: { label, acts: (random.chance(0.06) ? long : random.pick(kinds))(random) },
    send: random.pick(["streaming", "immediate", "blocking"]),
    repeats: random.chance(0.2),
    webhook: random.chance(0.25),
    watchAfterMs: random.chance(0.25) ? random.between(0, 300) : undefined,
    cancelAfterMs: random.chance(0.1) ? random.between(0, 800) : undefined,
    answerAfterMs: random.chance(0.2) ? aroundTheMove(random) : undefined,
  };
  // A question would end a door's reply, and a door sets no webhook.
  const asks = withChildren(scenario.plan).some(({ acts }) => acts.some((act) => act.do === "ask"));
  if (isFirstRelease || asks || scenario.webhook || scenario.repeats || !random.chance(0.4)) return scenario;
  return { ...scenario, door: random.pick(["chat", "ag-ui", "mcp"]) };
}

/** A task that calls no other, and waits long enough to move. Some have a log that is restored in several steps. */
export function movingScenarioOf(label: string, random: Random): Scenario {
  const first: Act = { do: "step", chunks: random.pick([1, 1, 40]), pauseMs: 1 };
  const wait = random.pick<Act>([{ do: "ask" }, { do: "sleep", ms: 500 + aroundTheMove(random) }]);
  return {
    plan: { label, acts: [first, wait, step(random)] },
    send: "immediate",
    repeats: random.chance(0.2),
    answerAfterMs: aroundTheMove(random),
  };
}
