import { MapPinOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useRouteError } from "react-router";
import { Empty, Problem } from "../ui/feedback.tsx";
import { Page } from "../ui/layout.tsx";

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty Icon={MapPinOff} title="The console has no such page">
        <Link to="/">Go to the overview</Link>
      </Empty>
    </Page>
  );
}

export function Crashed(): ReactNode {
  const error = useRouteError();
  return (
    <main className="sign-in">
      <div className="card stack">
        <h1>This page could not be shown</h1>
        <Problem error={error instanceof Error ? error : undefined} />
        <button type="button" className="primary" onClick={() => location.reload()}>
          Load it again
        </button>
      </div>
    </main>
  );
}
