import { Client } from "undici";
import { defer } from "../../test/support/cleanup.ts";
import { userMessage } from "../../test/support/rpc.ts";
import type { Plan } from "../agent/plan.ts";
import { startReceiver } from "../clients/receiver.ts";
import { type Frame, isTerminal } from "../clients/seen.ts";
import { agentAt, originOf } from "../clients/transport.ts";
import { percentile, spread, tally } from "../figures.ts";
import { Random } from "../random.ts";
import { startSystem } from "../system/system.ts";
import { now, within } from "../time.ts";
import { watchGauges } from "./gauges.ts";
import type { Common } from "./options.ts";
import { atRate } from "./pace.ts";

/** Each slot so does a task a second. The slots set the capacity, so that one machine can offer five times that. */
const TASK_MS = 1000;
const QUICK_MS = 500;
const PATIENCE_MS = 90_000;
const CONNECTIONS = 32;

/** Offers five times what the workers can do, and never sends a refused task again. Webhooks tell how tasks end. */
export async function runOverload(options: Common & { seconds: number; slots: number }): Promise<boolean> {
  const { slots } = options;
  const env = {
    LONGHAUL_CONCURRENCY: `${slots}`,
    LONGHAUL_MAX_QUEUED_TASKS: `${10 * slots}`,
    LONGHAUL_RETENTION: "10s",
  };
  const counts = { gateway: 1, fanout: 0, worker: 1 };
  const system = await startSystem({ ...options, counts, env, keepsLedger: false });
  const receiver = await startReceiver(new Random(options.seed));
  const [origin = ""] = system.roles.gateway.map(originOf);
  // As from a load balancer. The time that a request waits for its connection counts. They take turns, because a pool
  // that grows and shrinks would show in the gauges as if it were the gateway's doing.
  const connections = Array.from({ length: CONNECTIONS }, () => new Client(origin));
  defer(() => Promise.all(connections.map((connection) => connection.destroy())));
  const accepted: Frame[][] = [];
  const refusalTimes: number[] = [];
  const surprises: string[] = [];

  async function offer(nth: number): Promise<void> {
    const label = `task-${nth}`;
    const plan: Plan = { label, acts: [{ do: "step", chunks: 1, pauseMs: TASK_MS }] };
    const frames: Frame[] = [];
    const configuration = {
      returnImmediately: true,
      taskPushNotificationConfig: { url: receiver.urlFor(label, frames) },
    };
    const sentAt = now();
    const { statusCode, headers, body } = await (connections[nth % CONNECTIONS] as Client).request({
      method: "POST",
      path: `${agentAt("")}/message:send`,
      headers: { "Content-Type": "application/json", "A2A-Version": "1.0" },
      body: JSON.stringify({ message: userMessage(JSON.stringify(plan)), configuration }),
    });
    const { error } = JSON.parse(await body.text());
    if (!error) return void accepted.push(frames);
    receiver.forget(label);
    const isClear = statusCode === 503 && "retry-after" in headers && /Too many/.test(error.message);
    if (isClear) refusalTimes.push(now() - sentAt);
    else surprises.push(error.message);
  }

  const durationMs = options.seconds * 1000;
  const [offered, isBounded] = await Promise.all([
    atRate(5 * slots, durationMs, (nth) => offer(nth).catch((error) => surprises.push(String(error)))),
    watchGauges(system, durationMs),
  ]);
  const completed = (): number => accepted.filter((frames) => frames.find(isTerminal)?.state === "COMPLETED").length;
  const inTime = completed();
  const isDone = await within(PATIENCE_MS, () => completed() + refusalTimes.length + surprises.length === offered);

  const perSecond = (count: number): string => `${(count / options.seconds).toFixed(0)} a second`;
  console.log(`\nOffered ${perSecond(offered)} to ${slots} slots, and completed ${perSecond(inTime)}`);
  console.log(`Accepted ${accepted.length}, of which ${completed()} completed`);
  console.log(`Refused with 503 and Retry-After: ${spread(refusalTimes)}`);
  console.log(`Other answers: ${tally(surprises)}`);
  return isBounded && isDone && surprises.length === 0 && percentile(refusalTimes, 0.99) <= QUICK_MS;
}
