import type { Fleet } from "@longhaul/operations";
import { useApi } from "./queries.ts";

/** The agents that run here. Undefined until they are known. */
export function useAgentNames(): string[] | undefined {
  const { data } = useApi<Fleet>("/admin/workers", {}, 15_000);
  return data?.agents.filter(({ current }) => current).map(({ name }) => name);
}
