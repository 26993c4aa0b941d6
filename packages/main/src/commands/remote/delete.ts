import { EXIT, reportError } from "../outcome.ts";
import { counted, printJson, printLines } from "../terminal.ts";
import { type GatewayFlags, openGateway, taskPath } from "./gateway.ts";

type DeleteFlags = GatewayFlags & { label?: string[]; subject?: string; tenant?: string; yes?: boolean };

interface Deletion {
  deleted: number;
  pending: number;
}

/** Deletes the tasks with these ids, or all that have some labels, or all of a caller's data. */
export async function deleteTasks(taskIds: string[], flags: DeleteFlags): Promise<number> {
  const gateway = openGateway(flags);
  const total: Deletion = { deleted: 0, pending: 0 };
  const paths = pathsOf(taskIds, flags);
  let exitCode = EXIT.done;
  let hasAnswer = false;
  for (const [path, taskId] of paths) {
    try {
      const { deleted, pending } = await gateway.delete<Deletion>(path, "deleted");
      total.deleted += deleted;
      total.pending += pending;
      hasAnswer = true;
    } catch (error) {
      exitCode = Math.max(exitCode, reportError(error, flags.json, taskId));
    }
  }
  if (!hasAnswer) return exitCode;
  const rest = total.pending > 0 ? ` Workers will remove ${total.pending} more.` : "";
  if (flags.json) printJson(total);
  else printLines([`Deleted ${counted(total.deleted, "task")}.${rest}`]);
  return exitCode;
}

/** A blank value is sent as it is, so that the gateway refuses it and does not use a default. */
function pathsOf(taskIds: string[], { label, subject, tenant, yes }: DeleteFlags): Map<string, string | undefined> {
  if ([taskIds.length > 0, label !== undefined, subject !== undefined].filter(Boolean).length !== 1) {
    throw new Error("Say what to delete in one way: task ids, --label or --subject.");
  }
  if (taskIds.length > 0) {
    if (tenant !== undefined) throw new Error("--tenant goes with --label or --subject, not with task ids.");
    return new Map(taskIds.map((id) => [taskPath(id), id]));
  }
  if (!yes) {
    const flag = label ? "--label" : "--subject";
    throw new Error(`This cannot be undone. See the tasks with \`longhaul tasks list ${flag} …\`, and then add --yes.`);
  }
  const query = new URLSearchParams(label?.map((each): [string, string] => ["label", each]));
  if (subject !== undefined) query.set("subject", subject);
  if (tenant !== undefined) query.set("tenant", tenant);
  return new Map([[`/admin/${label ? "tasks" : "callers"}?${query}`, undefined]]);
}
