import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Loading(): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" /> Loading…
    </p>
  );
}

export function Problem({ error }: { error: Error | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <p className="problem bad" role="alert">
      <TriangleAlert />
      <span>{error.message}</span>
    </p>
  );
}

export function Empty({ Icon, title, children }: { Icon: LucideIcon; title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
