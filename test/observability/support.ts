import { randomUUID } from "node:crypto";
import { defineAgent } from "longhaul";
import { createLonghaul } from "longhaul/server";
import { pino } from "pino";
import { defer, eventually } from "../support/index.ts";

export const agentThat = (name, run, definition = {}) =>
  defineAgent({
    name,
    description: "Under test.",
    retry: { attempts: 2, initialDelay: 1, maxDelay: 1 },
    ...definition,
    skills: { main: { description: "Main.", run } },
  });

/** A gateway and a worker in this process, with their log kept. */
export async function observed(redis, agents, { level = "info", ...options } = {}) {
  const lines = [];
  const log = pino({ level }, { write: (line) => lines.push(JSON.parse(line)) });
  const prefix = `t${randomUUID().slice(0, 8)}`;
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix, port: 0, log, ...options });
  defer(() => longhaul.close());
  const worker = await longhaul.startWorker(agents);
  const logged = (fields) =>
    lines.filter((line) => Object.entries(fields).every(([name, value]) => line[name] === value));
  return {
    ...(await longhaul.startGateway()),
    longhaul,
    worker,
    lines,
    logged,
    /** The first line with these fields, once there is one. */
    line: (fields) => eventually(() => logged(fields)[0] ?? false),
  };
}

/** Scrapes. `sum` adds up the series of a metric that have these labels, and is undefined if there is none. */
export async function scrape(url: string, headers = {}) {
  const response = await fetch(`${url}/metrics`, { headers });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  const series = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, labels = "", value]) => ({
    name,
    labels: Object.fromEntries([...labels.matchAll(/(\w+)="(.*?)"/g)].map(([, label, text]) => [label, text])),
    value: Number(value),
  }));
  const sum = (name, labels = {}) =>
    series
      .filter((each) => each.name === name && Object.keys(labels).every((key) => each.labels[key] === labels[key]))
      .reduce((total, { value }) => (total ?? 0) + value, undefined);
  return { text, series, sum };
}

export function newTrace(flags = "01") {
  const traceId = randomUUID().replaceAll("-", "");
  const spanId = "00f067aa0ba902b7";
  return { traceId, spanId, headers: { traceparent: `00-${traceId}-${spanId}-${flags}` } };
}

/** Each span as the names from the root down to it, sorted. One that does not lead up to `rootId` starts with "?". */
export function paths(spans: { id: string; parent?: string; name: string }[], rootId?: string): string[] {
  const pathOf = ({ name, parent }) => {
    if (parent === rootId) return name;
    const above = spans.find(({ id }) => id === parent);
    return `${above ? pathOf(above) : "?"} > ${name}`;
  };
  return spans.map(pathOf).sort();
}
