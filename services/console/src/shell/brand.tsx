import type { ReactNode } from "react";
import { CONSOLE_URL } from "../api/root.ts";

export function Brand(): ReactNode {
  return (
    <span className="brand">
      <img src={`${CONSOLE_URL}/assets/icon.svg`} alt="" width={26} height={26} />
      Longhaul
    </span>
  );
}
