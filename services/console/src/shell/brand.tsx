import type { ReactNode } from "react";
import { ICON_URL } from "../api/root.ts";

export function Brand(): ReactNode {
  return (
    <span className="brand">
      <img src={ICON_URL} alt="" width={26} height={26} />
      Longhaul
    </span>
  );
}
