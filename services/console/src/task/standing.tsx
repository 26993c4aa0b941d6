import type { TaskDetails } from "@longhaul/operations";
import type { ReactNode } from "react";
import { asObject } from "../forms/fields.ts";
import { isForPerson, WaitView } from "../forms/wait-forms.tsx";
import { useSome } from "../ui/layout.tsx";
import { lookOf } from "../ui/state.tsx";
import { Ago } from "../ui/time.tsx";

const TROUBLE = ["no-worker", "worker-gone", "backoff"];

/** What the task is doing or why it is not running, and what a person can do about it. */
export function Standing({ details }: { details: TaskDetails }): ReactNode {
  const { explanation, state, task, unreachedSteps } = details;
  const [waits, more] = useSome(details.waits.filter(isForPerson));
  const { Icon, tone } = lookOf(details);
  const { parts = [], metadata } = task.status.message ?? {};
  const progress = asObject(asObject(metadata?.longhaul)?.progress);
  const said = (progress || state === "rejected") && parts.map(({ text }) => text).join(" ");
  return (
    <section className={`card standing ${TROUBLE.includes(explanation.code) ? "bad" : tone}`} aria-label="Status">
      <div className="explanation">
        <Icon />
        <div>
          <p role="status">{explanation.text}</p>
          {explanation.until && waits.length === 0 && (
            <p>
              The wait ends <Ago at={explanation.until} />.
            </p>
          )}
          {said && <p className="prose">{said}</p>}
          {typeof progress?.done === "number" && typeof progress.total === "number" && (
            <progress aria-label="Progress" value={progress.done} max={progress.total} />
          )}
          {unreachedSteps && <p>Its code no longer reaches these finished steps: {unreachedSteps.join(", ")}.</p>}
        </div>
      </div>
      {waits.map((wait) => (
        <WaitView key={wait.id} task={details} wait={wait} />
      ))}
      {more}
    </section>
  );
}
