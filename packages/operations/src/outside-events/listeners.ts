import type { Json, JsonObject, ListenerManifest, SkillManifest } from "@longhaul/protocol";
import type { KeptEvent, Store } from "@longhaul/store";
import { digest, timeOfPosition } from "@longhaul/task";
import { isoTime } from "../iso-time.ts";
import { schemaProblem } from "../schema-checks.ts";
import { DEFAULT_OWNER, type Started, startTask, type TriggerParts } from "../triggers/start-task.ts";

export interface ListenerParts extends TriggerParts {
  store: TriggerParts["store"] & Pick<Store, "outsideEvents">;
}

/** A skill that events start. */
export interface Listener extends ListenerManifest {
  agent: string;
  skill: string;
  /** The same for every version of the skill. */
  id: string;
  inputSchema?: JsonObject;
}

const known: WeakMap<SkillManifest, Listener> = new WeakMap();

/** Those of each agent's current version. */
export async function listListeners({ store }: ListenerParts): Promise<Listener[]> {
  return (await store.registry.list()).flatMap(({ name: agent, skills }) =>
    skills.flatMap((skill) => {
      if (!skill.on) return [];
      const listener = known.get(skill) ?? listenerOf(agent, skill, skill.on);
      known.set(skill, listener);
      return listener;
    }),
  );
}

function listenerOf(agent: string, { id: skill, inputSchema }: SkillManifest, on: ListenerManifest): Listener {
  // Each event of a batch is checked alone, as a list of one.
  const { minItems: _, ...anyLength } = inputSchema ?? {};
  return { ...on, agent, skill, id: digest(agent, skill), inputSchema: on.batch ? anyLength : inputSchema };
}

/** Why an event cannot join a debounce or a batch, where it would spoil the task of the others. */
export function findProblem({ inputSchema, batch, skill }: Listener, { data }: KeptEvent): string | undefined {
  const problem = schemaProblem(batch ? [data] : data, inputSchema);
  return problem === undefined ? undefined : `The input does not fit the skill ${JSON.stringify(skill)}: ${problem}`;
}

/** Starts a listener's task for the event `last` or, with a batch, for `events`. A repeat of `name` gives the same task. */
export function startListener(
  parts: ListenerParts,
  { agent, skill, batch }: Listener,
  name: string,
  last: KeptEvent,
  events: KeptEvent[] = [last],
): Promise<Started> {
  const isOfOneKey = !batch || batch.perKey;
  return startTask(parts, {
    agent,
    skill,
    // Not the sender, who could then read and cancel the task, and see what others have sent to the same batch.
    owner: { ...DEFAULT_OWNER, tenant: last.tenant },
    key: JSON.stringify(["event", agent, skill, name]),
    // So that a serial agent takes the events of a key in their order.
    contextKey: isOfOneKey && last.key !== undefined ? JSON.stringify(["event key", last.key]) : undefined,
    since: timeOfPosition(last.position),
    input: batch ? events.map(({ data }) => data) : last.data,
    metadata: batch ? { events: events.map(describe) } : { event: describe(last) },
    labels: { event: last.type },
    depth: Math.max(...events.map(({ depth = 0 }) => depth)) || undefined,
    eventsAfter: last.position,
  });
}

function describe({ id, type, key, source, position }: KeptEvent): Json {
  const time = isoTime(timeOfPosition(position));
  return { id, type, ...(key !== undefined && { key }), ...(source !== undefined && { source }), time };
}
