import { describeIssues } from "@longhaul/protocol";
import type { AgentDefinition, Skill } from "./definition.ts";
import { definitionSchema } from "./definition-schema.ts";
import { toJsonSchema } from "./json-schema.ts";
import type { AgentManifest } from "./manifest.ts";

// A registered symbol, so that a global `longhaul` command knows agents made with a project's own copy.
const AGENT: unique symbol = Symbol.for("longhaul.agent");

/** What `defineAgent` returns: a value to export, or to give to a worker or a test harness. */
export interface Agent {
  readonly [AGENT]: true;
  /** @internal */
  readonly manifest: AgentManifest;
  /** @internal */
  readonly skills: ReadonlyMap<string, Skill>;
  /** @internal */
  readonly leaseMs: number;
}

/**
 * Defines an agent. Export it from a module, and serve that with `longhaul dev` or `longhaul worker`.
 *
 * @example
 * export default defineAgent({
 *   name: "greeter",
 *   description: "Greets people by name.",
 *   skills: {
 *     greet: {
 *       description: "Ask for a name, then say hello",
 *       run: async (ctx) => `Hello, ${(await ctx.ask("name", "Who are you?")).text}!`,
 *     },
 *   },
 * });
 */
export function defineAgent<Inputs extends Record<string, unknown>>(definition: AgentDefinition<Inputs>): Agent {
  const parsed = definitionSchema.safeParse(definition);
  if (!parsed.success) {
    throw new TypeError(`The agent ${JSON.stringify(definition?.name)} is not valid: ${describeIssues(parsed.error)}`);
  }
  const { skills, deadline, lease, title, ...settings } = parsed.data;
  const manifest: AgentManifest = {
    ...settings,
    title: title ?? settings.name,
    skills: Object.entries(skills).map(
      ([id, { run: _run, input, output, deadline: ownDeadline, cache, onCancel, onFailure, ...skill }]) => ({
        ...skill,
        id,
        name: skill.name ?? id,
        inputSchema: input && toJsonSchema(input, "input"),
        outputSchema: output && toJsonSchema(output, "output"),
        deadlineMs: ownDeadline ?? deadline,
        cacheTtlMs: cache && Math.ceil(cache.ttl),
        cleansUpAfter:
          onCancel || onFailure
            ? [...(onCancel ? ["canceled" as const] : []), ...(onFailure ? ["failed" as const] : [])]
            : undefined,
      }),
    ),
  };
  return { [AGENT]: true, manifest, skills: new Map<string, Skill>(Object.entries(definition.skills)), leaseMs: lease };
}

export function isAgent(value: unknown): value is Agent {
  return typeof value === "object" && value !== null && AGENT in value;
}
