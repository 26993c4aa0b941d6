import type { TaskDetails, TaskList } from "@longhaul/operations";
import { Bot, Box, Hourglass, ListOrdered, LoaderCircle, type LucideIcon, Pause, Unplug } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "react-router";
import { useApi } from "../api/queries.ts";
import { counted, dateAndTime, duration, shortId } from "../ui/format.ts";
import { Card, useSome } from "../ui/layout.tsx";
import { StateBadge } from "../ui/state.tsx";
import { useNow } from "../ui/time.tsx";
import { Entries } from "./entries.tsx";
import { type Span, spansOf } from "./spans.ts";

const ICONS: Record<Span["kind"], LucideIcon> = {
  queue: ListOrdered,
  step: Box,
  wait: Hourglass,
  hold: Pause,
  call: Bot,
  takeover: Unplug,
};

/** The time from the task's start to its end, or to now. */
interface Scale {
  from: number;
  to: number;
  isLive: boolean;
}

const percent = ({ from, to }: Scale, time: number): number => (100 * (time - from)) / Math.max(1, to - from);

export function Timeline({ details }: { details: TaskDetails }): ReactNode {
  const { steps, timeline, createdAt, finishedAt, explanation } = details;
  const spans = useMemo(() => spansOf({ steps, timeline }), [steps, timeline]);
  const [some, more] = useSome(spans);
  const now = useNow(finishedAt ? undefined : 500);
  const from = Date.parse(createdAt);
  const latest = Math.max(Date.parse(timeline.at(-1)?.at ?? createdAt), Date.parse(steps.at(-1)?.endedAt ?? createdAt));
  // The browser's clock may be behind the server's.
  const scale = { from, to: finishedAt ? Date.parse(finishedAt) : Math.max(now, latest), isLive: !finishedAt };

  return (
    <Card title="Timeline" aside={<span className="muted">{counted(steps.length, "step")}</span>}>
      <div className="timeline">
        <div className="span axis" aria-hidden>
          <span />
          <span className="ticks">
            {[0, 0.5, 1].map((part) => (
              <span key={part}>{part === 0 ? "0" : duration(part * (scale.to - from))}</span>
            ))}
          </span>
        </div>
        {some.map((span) => (
          <Row key={span.key} span={span} scale={scale} />
        ))}
        {more}
        {explanation.code === "running" && (
          // A step is recorded when it ends, so the name of one that runs is not known.
          <div className="span active">
            <span className="name">
              <LoaderCircle className="spin" /> <span>Running</span>
            </span>
            <Bar scale={scale} start={latest} />
          </div>
        )}
      </div>
    </Card>
  );
}

function Row({ span, scale }: { span: Span; scale: Scale }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const Icon = ICONS[span.kind];
  const failures = span.entries.filter(({ type }) => type === "error").map(({ at }) => Date.parse(at));
  const outcome = span.end === undefined && !scale.isLive && span.kind !== "call" ? "cut off" : span.outcome;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className={`span ${span.tone}`}>
        <span className="name">
          <Icon /> <span title={span.name}>{span.name}</span> <small>{outcome}</small>
        </span>
        <Bar scale={scale} start={span.start} end={span.end} marks={failures.slice(0, 50)} />
      </summary>
      {isOpen && (
        <div className="span-details stack">
          <p className="muted">
            {span.name} · began {dateAndTime.format(span.start)}
          </p>
          {span.childId && <Child id={span.childId} />}
          {span.entries.length > 0 && <Entries entries={span.entries} />}
        </div>
      )}
    </details>
  );
}

function Bar({
  scale,
  start,
  end,
  marks = [],
}: {
  scale: Scale;
  start: number;
  end?: number;
  marks?: number[];
}): ReactNode {
  const left = percent(scale, start);
  const width = percent(scale, end ?? scale.to) - left;
  return (
    <>
      <span className="track">
        <i
          className={end === undefined && scale.isLive ? "bar open" : "bar"}
          style={{ left: `${left}%`, width: `${width}%` }}
        />
        {[...new Set(marks)].map((at) => (
          <i key={at} className="mark" style={{ left: `${percent(scale, at)}%` }} />
        ))}
      </span>
      <span className="took">{duration((end ?? scale.to) - start)}</span>
    </>
  );
}

function Child({ id }: { id: string }): ReactNode {
  const [child] = useApi<TaskList>("/admin/tasks", { q: id }, 2000).data?.tasks ?? [];
  if (!child) return <p className="muted">Its task is {id}.</p>;
  return (
    <p className="row">
      <StateBadge state={child.state} />
      <Link to={`/tasks/${id}`}>
        Open child task {shortId(id)} of {child.agent}
      </Link>
    </p>
  );
}
