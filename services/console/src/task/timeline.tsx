import type { TaskDetails, TaskList } from "@longhaul/operations";
import { Bot, Box, Hourglass, ListOrdered, LoaderCircle, type LucideIcon, Pause, Unplug } from "lucide-react";
import { type CSSProperties, type ReactNode, useMemo, useState } from "react";
import { Link } from "react-router";
import { useApi } from "../api/queries.ts";
import { counted, dateAndTime, duration, shortId } from "../ui/format.ts";
import { Card, useSome } from "../ui/layout.tsx";
import { StateBadge } from "../ui/state.tsx";
import { useNow } from "../ui/time.tsx";
import { Entries } from "./entries.tsx";
import { type Scale, scaleOf } from "./scale.ts";
import { type Span, spansOf } from "./spans.ts";

const ICONS: Record<Span["kind"], LucideIcon> = {
  queue: ListOrdered,
  step: Box,
  wait: Hourglass,
  hold: Pause,
  call: Bot,
  takeover: Unplug,
};

const MOST_MARKS = 50;
const TICKS = [0, 25, 50, 75, 100];

export function Timeline({ details }: { details: TaskDetails }): ReactNode {
  const { steps, timeline, createdAt, finishedAt, explanation } = details;
  const spans = useMemo(() => spansOf({ steps, timeline }), [steps, timeline]);
  const [some, more] = useSome(spans);
  const now = useNow(finishedAt ? undefined : 500);
  const from = Date.parse(createdAt);
  const latest = Math.max(Date.parse(timeline.at(-1)?.at ?? createdAt), Date.parse(steps.at(-1)?.endedAt ?? createdAt));
  // The browser's clock may be behind the server's.
  const to = finishedAt ? Date.parse(finishedAt) : Math.max(now, latest);
  const isRunning = explanation.code === "running";
  const scale = scaleOf(isRunning ? [...spans, { kind: "step", start: latest }] : spans, from, to);
  const count = counted(spans.filter(({ kind }) => kind === "step").length, "step");
  const aside = <small>{scale.folds.length > 0 ? `${count} · shaded waits are drawn short` : count}</small>;

  return (
    <Card title="Timeline" aside={aside}>
      <div className="timeline">
        <div className="span axis" aria-hidden>
          <span />
          <span className="ticks">
            {TICKS.map((place) => (
              <span key={place} style={{ left: `${place}%` }}>
                {place === 0 ? "0" : duration(scale.timeAt(place) - from)}
              </span>
            ))}
          </span>
        </div>
        {some.map((span) => (
          <Row key={span.key} span={span} scale={scale} isLive={!finishedAt} />
        ))}
        {more}
        {isRunning && (
          // A step is recorded when it ends, so the name of one that runs is not known.
          <div className="span active">
            <span className="name">
              <LoaderCircle className="spin" /> <span>Running</span>
            </span>
            <Bar scale={scale} start={latest} isOpen />
          </div>
        )}
      </div>
    </Card>
  );
}

function Row({ span, scale, isLive }: { span: Span; scale: Scale; isLive: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const Icon = ICONS[span.kind];
  const failures = span.entries.filter(({ type }) => type === "error").map(({ at }) => Date.parse(at));
  const outcome = span.end === undefined && !isLive && span.kind !== "call" ? "cut off" : span.outcome;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className={`span ${span.tone}`}>
        <span className="name">
          <Icon /> <span title={span.name}>{span.name}</span> <small>{outcome}</small>
        </span>
        <Bar
          scale={scale}
          start={span.start}
          end={span.end}
          isOpen={isLive && span.end === undefined}
          marks={failures}
        />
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

interface BarProps {
  scale: Scale;
  start: number;
  end?: number;
  isOpen: boolean;
  /** When attempts failed. */
  marks?: number[];
}

function Bar({ scale, start, end, isOpen, marks = [] }: BarProps): ReactNode {
  const across = (first: number, last: number): CSSProperties => ({
    left: `${scale.place(first)}%`,
    width: `${scale.place(last) - scale.place(first)}%`,
  });
  return (
    <>
      <span className="track">
        {scale.folds.slice(0, MOST_MARKS).map((fold) => (
          <i key={fold.start} className="fold" style={across(fold.start, fold.end)} />
        ))}
        <i className={isOpen ? "bar open" : "bar"} style={across(start, end ?? scale.to)} />
        {[...new Set(marks)].slice(0, MOST_MARKS).map((at) => (
          <i key={at} className="mark" style={{ left: `${scale.place(at)}%` }} />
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
      <StateBadge task={child} />
      <Link to={`/tasks/${id}`}>
        Open child task {shortId(id)} of {child.agent}
      </Link>
    </p>
  );
}
