import type { TaskDetails } from "@longhaul/operations";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { asObject } from "../forms/fields.ts";
import { dateAndTime, shortId } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { Elapsed } from "../ui/time.tsx";

function listed(text: string, filters: Record<string, string>): ReactNode {
  return <Link to={`/tasks?${new URLSearchParams(filters)}`}>{text}</Link>;
}

function linked(taskId: string | undefined): ReactNode {
  return (
    taskId && (
      <Link className="mono" to={`/tasks/${taskId}`}>
        {shortId(taskId)}
      </Link>
    )
  );
}

export function Facts({ details }: { details: TaskDetails }): ReactNode {
  const { agent, owner, contextId, createdAt, finishedAt } = details;
  const usage = Object.entries(asObject(asObject(details.task.metadata?.longhaul)?.usage) ?? {});
  const facts: Record<string, ReactNode> = {
    Agent: (
      <>
        {listed(agent, { agent })} <span className="muted">{details.version}</span>
      </>
    ),
    Skill: details.skill,
    Caller: listed(owner.subject, owner),
    Tenant: owner.tenant,
    Context: listed(contextId.length > 24 ? `${shortId(contextId)}…` : contextId, { q: contextId }),
    Sent: dateAndTime.format(Date.parse(createdAt)),
    Duration: <Elapsed from={createdAt} to={finishedAt} />,
    Failure: details.failure && <code>{details.failure.code}</code>,
    Usage: usage.map(([name, amount]) => `${amount?.toLocaleString()} ${name}`).join(", "),
    "Called by": linked(details.parentId),
    "Rerun of": linked(details.rerunOf),
    "Rerun as": linked(details.rerunId),
    "Cleans up": linked(details.cleanupOf),
    "Clean-up": linked(details.cleanupId),
  };
  return (
    <Card title="Details">
      <dl className="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </Card>
  );
}
