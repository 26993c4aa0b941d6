import type { TaskList, TaskSummary } from "@longhaul/operations";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { act } from "../api/actions.ts";
import { get, type Query } from "../api/http.ts";
import { ACTIONS } from "../task/actions.tsx";
import { Problem } from "../ui/feedback.tsx";
import { counted, shortId } from "../ui/format.ts";
import { NoteDialog } from "../ui/note-dialog.tsx";

const MAX_SELECTED = 1000;
const AT_ONCE = 4;

export interface BulkResult {
  done: string;
  refusal?: Error;
}

interface BulkProps {
  selected: TaskSummary[];
  select(tasks: TaskSummary[]): void;
  query: Query;
  total: number | undefined;
  onDone(result: BulkResult): void;
}

/** Cancels or reruns the selected tasks. Each action takes those that it applies to. */
export function BulkBar({ selected, select, query, total = 0, onDone }: BulkProps): ReactNode {
  const selectAll = useMutation({ mutationFn: () => readMatches(query), onSuccess: select });
  return (
    <section className="bulk" aria-label="Selected tasks">
      <strong role="status">{selected.length.toLocaleString()} selected</strong>
      {Math.min(total, MAX_SELECTED) > selected.length && (
        <button type="button" className="quiet" disabled={selectAll.isPending} onClick={() => selectAll.mutate()}>
          Select {total > MAX_SELECTED ? `the newest ${MAX_SELECTED.toLocaleString()}` : `all ${total}`}
        </button>
      )}
      <button type="button" className="quiet" onClick={() => select([])}>
        Clear
      </button>
      {(["rerun", "cancel"] as const).map((action) => {
        const { verb, Icon, effect, fits } = ACTIONS[action];
        const tasks = selected.filter(fits);
        const what = `${verb} ${counted(tasks.length, "task")}`;
        const run = async (note: string): Promise<void> => onDone(await actOnAll(tasks, action, note));
        return (
          <NoteDialog
            key={action}
            title={`${what}?`}
            effect={effect}
            confirm={what}
            danger={action === "cancel"}
            disabled={tasks.length === 0}
            run={run}
          >
            <Icon /> {verb} {tasks.length > 0 && tasks.length}
          </NoteDialog>
        );
      })}
      <Problem error={selectAll.error} />
    </section>
  );
}

async function readMatches(query: Query): Promise<TaskSummary[]> {
  const tasks: TaskSummary[] = [];
  let pageToken = "";
  do {
    const page = await get<TaskList>("/admin/tasks", { ...query, pageSize: "100", pageToken });
    tasks.push(...page.tasks);
    pageToken = page.nextPageToken;
  } while (pageToken && tasks.length < MAX_SELECTED);
  return tasks.slice(0, MAX_SELECTED);
}

/** A refusal for one task does not stop the others. */
async function actOnAll(tasks: TaskSummary[], action: "cancel" | "rerun", note: string): Promise<BulkResult> {
  const left = tasks.values();
  const refusals: string[] = [];
  const lane = async (): Promise<void> => {
    for (const { id } of left) {
      await act(id, action, { note }).catch((error: Error) => refusals.push(`${shortId(id)}: ${error.message}`));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  const done = `${action === "cancel" ? "Canceled" : "Reran"} ${counted(tasks.length - refusals.length, "task")}.`;
  if (refusals.length === 0) return { done };
  return {
    done,
    refusal: new Error(`Not done for ${counted(refusals.length, "task")}. ${refusals.slice(0, 3).join(" ")}`),
  };
}
