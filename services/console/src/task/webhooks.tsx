import type { TaskDetails } from "@longhaul/operations";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { post } from "../api/http.ts";
import { mayOperate, useProfile } from "../api/queries.ts";
import { Problem } from "../ui/feedback.tsx";
import { Card } from "../ui/layout.tsx";
import { Badge } from "../ui/state.tsx";
import { Ago } from "../ui/time.tsx";

export function Webhooks({ details, onResent }: { details: TaskDetails; onResent(): void }): ReactNode {
  const profile = useProfile();
  const resend = useMutation({
    mutationFn: (configId: string) => post(`/admin/tasks/${details.id}/webhooks/resend`, { configId }),
    onSuccess: onResent,
  });
  if (details.webhooks.length === 0) return null;
  return (
    <Card title="Webhooks">
      {details.webhooks.map(({ configId, destination, delivered, pending, retrying, failed }) => (
        <div key={configId} className="artifact stack">
          <code>{destination}</code>
          <p className="row">
            <Badge tone={delivered > 0 ? "good" : "neutral"}>{delivered} delivered</Badge>
            {pending > 0 && <Badge tone="waiting">{pending} pending</Badge>}
            {failed && <Badge tone="bad">{failed.count} failed</Badge>}
          </p>
          {retrying && (
            <p>
              Attempt {retrying.attempts}: {retrying.error} Next try <Ago at={retrying.nextAttemptAt} />.
            </p>
          )}
          {failed && <p>{failed.error}</p>}
          {failed && mayOperate(profile, details) && (
            <button type="button" disabled={resend.isPending} onClick={() => resend.mutate(configId)}>
              Send again
            </button>
          )}
          {resend.variables === configId && <Problem error={resend.error} />}
        </div>
      ))}
    </Card>
  );
}
