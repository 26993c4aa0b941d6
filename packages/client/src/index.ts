export type { AgentCard } from "@longhaul/protocol";
