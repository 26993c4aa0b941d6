import type { State } from "@longhaul/lifecycle";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { registry, startCounting } from "./metrics.ts";

export const METRICS_TYPE: string = Registry.PROMETHEUS_CONTENT_TYPE;

/** One agent in the whole installation, as Redis has it now. */
export interface AgentLoad {
  agent: string;
  states: Map<State, number>;
  /** The tasks that were sent over a minute ago, and have yet to start. */
  late: number;
  slots: number;
  serviceLevel?: { availability?: number; latencyMs?: number };
}

let watchesProcess = false;

/** This process's metrics in Prometheus's text format, and the installation's if Redis gave them. */
export async function scrape(loads: AgentLoad[] | undefined): Promise<string> {
  if (!watchesProcess) watchProcess();
  for (const { agent } of loads ?? []) startCounting(agent);
  return `${await registry.metrics()}\n${await describe(loads).metrics()}`;
}

/** From the first scrape on, since it keeps a timer going that samples the event loop. */
function watchProcess(): void {
  watchesProcess = true;
  collectDefaultMetrics({ register: registry });
  // Gauges that are named like counters, which promtool rejects. Each is the sum of one without the suffix.
  for (const what of ["handles", "requests", "resources"]) registry.removeSingleMetric(`nodejs_active_${what}_total`);
}

function describe(loads: AgentLoad[] | undefined): Registry {
  const fleet = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name, help, labelNames, registers: [fleet] });
  gauge("longhaul_redis_up", "Whether this process could read Redis for this scrape.").set(loads ? 1 : 0);

  const tasks = gauge("longhaul_tasks", "Stored tasks.", "agent", "state");
  const depth = gauge("longhaul_queue_depth", "Tasks that have yet to start.", "agent");
  const late = gauge("longhaul_queue_late", "Tasks that have yet to start a minute after they were sent.", "agent");
  const slots = gauge("longhaul_agent_slots", "How many of the agent's tasks its live workers can run.", "agent");
  const availability = gauge("longhaul_declared_availability_ratio", "The agent's declared availability.", "agent");
  const latency = gauge("longhaul_declared_latency_seconds", "The agent's declared latency.", "agent");
  for (const { agent, states, serviceLevel = {}, ...load } of loads ?? []) {
    for (const [state, count] of states) tasks.set({ agent, state }, count);
    depth.set({ agent }, states.get("submitted") ?? 0);
    late.set({ agent }, load.late);
    slots.set({ agent }, load.slots);
    if (serviceLevel.availability !== undefined) availability.set({ agent }, serviceLevel.availability);
    if (serviceLevel.latencyMs !== undefined) latency.set({ agent }, serviceLevel.latencyMs / 1000);
  }
  return fleet;
}
