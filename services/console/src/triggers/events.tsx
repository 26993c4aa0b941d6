import type { OutsideEventList } from "@longhaul/operations";
import { RadioTower } from "lucide-react";
import type { ReactNode } from "react";
import { useApi, useProfile } from "../api/queries.ts";
import { Pager, Select, useAddress } from "../ui/controls.tsx";
import { Empty, Loading, Problem } from "../ui/feedback.tsx";
import { counted } from "../ui/format.ts";
import { Code } from "../ui/parts.tsx";
import { Badge } from "../ui/state.tsx";
import { TaskLink } from "../ui/task-link.tsx";
import { TextFilter } from "../ui/text-filter.tsx";
import { Ago } from "../ui/time.tsx";

type OutsideEvent = OutsideEventList["events"][number];

export function Events(): ReactNode {
  const [{ type, key, tenant, only, pageToken }, change] = useAddress();
  const { may } = useProfile();
  const { data, error, isPending } = useApi<OutsideEventList>(
    "/admin/events",
    { type, key, tenant, only, pageToken },
    5000,
  );
  return (
    <>
      <search className="filters">
        <TextFilter name="type" label="Type" placeholder="Any type" />
        <TextFilter name="key" label="Key" placeholder="Any key" />
        {may.viewAllTenants && <TextFilter name="tenant" label="Tenant" placeholder="Your tenant" />}
        <Select
          label="Which"
          options={{ "All events": "", "Those that did not fit": "mismatched" }}
          value={only}
          onChange={(which) => change({ only: which })}
        />
      </search>
      <Problem error={error} />
      {isPending && <Loading />}
      {data?.events.length === 0 && (
        <Empty Icon={RadioTower} title={data.nextPageToken ? "No match so far" : "No events"}>
          What is sent to <code>POST /events</code>, or emitted by a task, appears here for as long as it is kept.
        </Empty>
      )}
      {data?.events.map((event) => (
        <EventCard key={JSON.stringify([event.time, event.source, event.id])} event={event} />
      ))}
      {data && (
        <Pager next={data.nextPageToken}>{counted(data.events.length, "event")} on this page, newest first</Pager>
      )}
    </>
  );
}

function EventCard({ event }: { event: OutsideEvent }): ReactNode {
  const { id, type, key, time, sender, emittedBy, state, woke, started, mismatches, data } = event;
  const isUnused = state === "dispatched" && woke.count + started.count + mismatches.length === 0;
  return (
    <article className="card padded stack">
      <div>
        <h2>
          {type} {key !== undefined && <span className="muted">/ {key}</span>}
        </h2>
        <p className="muted">
          From {sender} {emittedBy && <TaskLink id={emittedBy} />} · <Ago at={time} />
        </p>
      </div>
      {state !== "dispatched" && (
        <p>
          <Badge tone="waiting">
            {state === "held" ? "Held for a batch or a debounce" : "No worker has taken it yet"}
          </Badge>
        </p>
      )}
      <Tasks verb="Woke" tasks={woke} />
      <Tasks verb="Started" tasks={started} />
      {isUnused && <p className="muted">It has woken and started no task so far.</p>}
      {mismatches.map(({ agent, skill, taskId, wait, problem }) => (
        <p key={JSON.stringify([agent, skill, taskId, wait])} className="outcome bad">
          It did not fit {taskId ? <TaskLink id={taskId} /> : `${agent} / ${skill}`}: {problem}
        </p>
      ))}
      <details>
        <summary>Data and id</summary>
        <Code text={JSON.stringify({ id, data }, null, 2)} />
      </details>
    </article>
  );
}

function Tasks({ verb, tasks: { count, taskIds } }: { verb: string; tasks: OutsideEvent["woke"] }): ReactNode {
  if (count === 0) return null;
  return (
    <p className="row">
      {verb} {counted(count, "task")}:
      {taskIds.map((id) => (
        <TaskLink key={id} id={id} />
      ))}
      {count > taskIds.length && "…"}
    </p>
  );
}
