import type { Inbox } from "@longhaul/operations";
import { CircleCheck, Clock, PartyPopper } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Link } from "react-router";
import { mayOperate, useApi, useProfile } from "../api/queries.ts";
import { WaitView } from "../forms/wait-forms.tsx";
import { ActionButton } from "../task/actions.tsx";
import { AgentFilter, Pager, Segments, useAddress } from "../ui/controls.tsx";
import { Empty, Loading, Problem } from "../ui/feedback.tsx";
import { counted, shortId } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { Elapsed } from "../ui/time.tsx";

const AUDIENCES = { All: "", "For operators": "operator", "For callers": "caller" };

export function InboxPage(): ReactNode {
  const [address, change] = useAddress();
  const query = { for: address.for, agent: address.agent, pageToken: address.pageToken, pageSize: "20" };
  const { data, error, isPending } = useApi<Inbox>("/admin/inbox", query, 2000);
  const [latest, setLatest] = useState<{ done: string; taskId: string }>();
  const receipt = useRef<HTMLParagraphElement>(null);

  // The item is about to leave the list, and would take the keyboard's place with it.
  const onDone = (done: string, taskId: string): void => {
    setLatest({ done, taskId });
    receipt.current?.focus({ preventScroll: true });
  };

  const filters = (
    <>
      <Segments label="Waiting for" options={AUDIENCES} value={address.for} onChange={(who) => change({ for: who })} />
      <AgentFilter />
    </>
  );
  return (
    <Page title="Inbox" lead="Everything that waits for a person, oldest first." aside={filters}>
      <Problem error={error} />
      <p className="receipt good" role="status" ref={receipt} tabIndex={-1}>
        {latest && (
          <>
            <CircleCheck /> {latest.done}.{" "}
            <Link to={`/tasks/${latest.taskId}`}>Follow task {shortId(latest.taskId)}</Link>
          </>
        )}
      </p>
      {isPending && <Loading />}
      {data?.total === 0 && (
        <Empty Icon={PartyPopper} title="Nothing is waiting">
          Approvals, questions and paused tasks appear here as they come.
        </Empty>
      )}
      {data?.items.map((item) => (
        <Item key={item.task.id} item={item} onDone={(done) => onDone(done, item.task.id)} />
      ))}
      {data && data.total > 0 && <Pager next={data.nextPageToken}>{counted(data.total, "task")} waiting</Pager>}
    </Page>
  );
}

function Item({ item, onDone }: { item: Inbox["items"][number]; onDone(done: string): void }): ReactNode {
  const { task, waits, since } = item;
  const profile = useProfile();
  return (
    <article className="card inbox-item">
      <header>
        <div>
          <h2>
            <Link to={`/tasks/${task.id}`}>
              {task.agent} <span className="muted">/ {task.skill}</span>
            </Link>
          </h2>
          <p className="muted">
            From {task.owner.subject}
            {task.owner.tenant !== profile.tenant && ` in ${task.owner.tenant}`}
          </p>
          <p className="preview">{task.preview}</p>
        </div>
        <span className="badge waiting">
          <Clock /> <Elapsed from={since} />
        </span>
      </header>
      <div>
        {task.held && (
          <div className="wait stack">
            <div>
              <p className="eyebrow">Paused</p>
              <p className="prose">An operator paused this task. It goes on when one resumes it.</p>
            </div>
            <div>
              {mayOperate(profile, task) && (
                <ActionButton action="resume" taskId={task.id} onDone={() => onDone("Resumed")} />
              )}
            </div>
          </div>
        )}
        {waits.map((wait) => (
          <WaitView key={wait.id} task={task} wait={wait} onDone={onDone} />
        ))}
      </div>
    </article>
  );
}
