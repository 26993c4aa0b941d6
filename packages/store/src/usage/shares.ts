import { type Amounts, digest, type Head, usageByModel } from "@longhaul/task";
import { DEFAULT_TENANT } from "../tasks/catalog/scopes.ts";
import type { UsageTables } from "./tables.ts";

export const DAY_MS = 86_400_000;
/** Each group has a row of this kind, which counts its tasks. No kind of usage has an empty name. */
export const TASKS_KIND = "";
/** PostgreSQL limits the size of a key. */
const POSITION_LENGTH = 100;

export type Dimension = "agent" | "skill" | "model" | "caller" | "day" | `label.${string}`;
export type TotalRow = UsageTables["usage_totals"];

/** What one task adds to the totals. Its children add theirs themselves. It is part of the stored format. */
export interface Share extends Pick<Head, "agent" | "skill" | "usage" | "modelUsage" | "labels"> {
  day: number;
  tenant: string;
  /** Absent once the task has been removed. */
  subject?: string;
}

export function shareOf({ createdAt, owner, agent, skill, usage, modelUsage, labels }: Head): Share {
  const { tenant, subject } = owner;
  return { day: Math.floor(createdAt / DAY_MS), tenant, subject, agent, skill, usage, modelUsage, labels };
}

function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** Two tenants can each have a caller of one name. */
function callerOf({ tenant, subject }: Share): string | undefined {
  return subject === undefined || tenant === DEFAULT_TENANT ? subject : `${tenant}/${subject}`;
}

export function rowsOf(share: Share): TotalRow[] {
  const { day, usage = {}, labels = {} } = share;
  const [tenant, agent] = [digest(share.tenant), digest(share.agent)];
  const rowsOfGroup = (by: Dimension, group: string | undefined, amounts: Amounts = usage): TotalRow[] => {
    const name = JSON.stringify(group ?? null);
    const position = name.length > POSITION_LENGTH ? [...name].slice(0, POSITION_LENGTH).join("") + digest(name) : name;
    const place = { dimension: digest(by), position, day, tenant, agent, name, tasks: 1 };
    const kinds = Object.entries({ ...amounts, [TASKS_KIND]: 1 });
    return kinds.map(([kind, amount]) => ({ ...place, kind: JSON.stringify(kind), amount }));
  };
  return [
    rowsOfGroup("agent", share.agent),
    rowsOfGroup("skill", `${share.agent}/${share.skill}`),
    rowsOfGroup("caller", callerOf(share)),
    rowsOfGroup("day", dateOf(day)),
    ...usageByModel(share).map(({ model, amounts }) => rowsOfGroup("model", model, amounts)),
    ...Object.entries(labels).map(([name, value]) => rowsOfGroup(`label.${name}`, value)),
  ].flat();
}
