import type { Schedule, ScheduleRun } from "@longhaul/protocol";
import { CalendarClock, Pause, Play, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { post } from "../api/http.ts";
import { mayOperate, useApi, useProfile } from "../api/queries.ts";
import { ActionDialog, type Confirmation } from "../forms/action-dialog.tsx";
import { AgentFilter, Pager, useAddress } from "../ui/controls.tsx";
import { Empty, Loading, Problem } from "../ui/feedback.tsx";
import { counted, dateAndTime, shortId } from "../ui/format.ts";
import { Badge } from "../ui/state.tsx";
import { TaskLink } from "../ui/task-link.tsx";
import { Ago } from "../ui/time.tsx";

export function Schedules(): ReactNode {
  const [{ agent, pageToken }] = useAddress();
  const { data, error, isPending } = useApi<{ schedules: Schedule[]; nextPageToken: string }>(
    "/admin/schedules",
    { agent, pageToken },
    3000,
  );
  return (
    <>
      <search className="filters">
        <AgentFilter />
      </search>
      <Problem error={error} />
      {isPending && <Loading />}
      {data?.schedules.length === 0 && (
        <Empty Icon={CalendarClock} title="No schedules">
          A skill declares one with <code>schedule</code>, and <code>longhaul schedules create</code> makes one for a
          caller.
        </Empty>
      )}
      {data?.schedules.map((schedule) => (
        <ScheduleCard key={schedule.id} schedule={schedule} />
      ))}
      {data && <Pager next={data.nextPageToken}>{counted(data.schedules.length, "schedule")} on this page</Pager>}
    </>
  );
}

function ScheduleCard({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, agent, skill, owner, declared, cron, timeZone, at, paused, nextRunAt, waitingTicks, runs } = schedule;
  const profile = useProfile();
  const [latest, ...earlier] = runs;
  return (
    <article className="card padded stack">
      <div className="row between">
        <div>
          <h2>
            {agent} <span className="muted">/ {skill}</span>
          </h2>
          <p className="muted">
            {cron ? <code>{cron}</code> : `Once, on ${dateAndTime.format(Date.parse(at ?? ""))}`}
            {cron && ` in ${timeZone ?? "UTC"}`} · {declared ? "declared by its skill" : `${id}, for ${owner.subject}`}
          </p>
        </div>
        <div className="row">{mayOperate(profile, schedule) && <Actions schedule={schedule} />}</div>
      </div>
      <p className="row">
        {paused ? (
          <Badge tone="waiting">Paused</Badge>
        ) : nextRunAt ? (
          <span>
            Next run {dateAndTime.format(Date.parse(nextRunAt))}, <Ago at={nextRunAt} />
          </span>
        ) : (
          "No run is left."
        )}
        {waitingTicks > 0 && <Badge tone="waiting">{counted(waitingTicks, "tick")} in line</Badge>}
      </p>
      {latest ? <Run run={latest} /> : <p className="muted">It has not run yet.</p>}
      {earlier.length > 0 && (
        <details>
          <summary>{counted(earlier.length, "earlier run")}</summary>
          {earlier.map((run) => (
            <Run key={`${run.at} ${run.taskId}`} run={run} />
          ))}
        </details>
      )}
    </article>
  );
}

function Run({ run: { at, until, outcome, manual, taskId, state, reason } }: { run: ScheduleRun }): ReactNode {
  const word = state ?? outcome;
  return (
    <p className="row">
      <Badge
        tone={
          word === "completed" ? "good" : ["failed", "rejected", "refused", "missed"].includes(word) ? "bad" : "neutral"
        }
      >
        {word}
      </Badge>
      {dateAndTime.format(Date.parse(at))}
      {until && ` to ${dateAndTime.format(Date.parse(until))}`}
      {manual && ", by hand"}
      {reason && `: ${reason}`}
      {taskId && <TaskLink id={taskId} />}
    </p>
  );
}

function Actions({ schedule: { id, agent, skill, paused } }: { schedule: Schedule }): ReactNode {
  const name = `${agent} / ${skill}`;
  const doing =
    (action: string, done: string) =>
    async ({ requestId }: Confirmation): Promise<string> => {
      const { taskId } = await post<{ taskId?: string }>(
        `/admin/schedules/${encodeURIComponent(id)}/${action}`,
        {},
        requestId,
      );
      return `${done} ${name}${taskId ? ` as task ${shortId(taskId)}` : ""}.`;
    };
  return (
    <>
      <ActionDialog
        title={`Pause ${name}?`}
        effect="It makes no task until it is resumed."
        confirm="Pause schedule"
        hidden={paused}
        run={doing("pause", "Paused")}
      >
        <Pause /> Pause
      </ActionDialog>
      <ActionDialog
        title={`Resume ${name}?`}
        effect="It goes on with its next tick."
        confirm="Resume schedule"
        hidden={!paused}
        run={doing("resume", "Resumed")}
      >
        <Play /> Resume
      </ActionDialog>
      <ActionDialog
        title={`Run ${name} now?`}
        effect="It starts one task, beside its ticks."
        confirm="Start a task"
        run={doing("run", "Started")}
      >
        <Zap /> Run now
      </ActionDialog>
    </>
  );
}
