import type { JsonObject } from "@longhaul/protocol";
import type { StepLimitManifest } from "./step-limit.ts";

/** All that a gateway knows of an agent. Workers publish it as JSON, so gateways load no agent code. */
export interface AgentManifest {
  name: string;
  /** The name that people read on the card. */
  title: string;
  description: string;
  version: string;
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  skills: SkillManifest[];
  defaultSkill?: string;
  inputModes: string[];
  outputModes: string[];
  protocolVersions: ("1.0" | "0.3")[];
  extensions: ExtensionManifest[];
  dedupe: boolean;
  strict: boolean;
  inbox: boolean;
  serial: boolean;
  retry: RetryManifest;
  weight: number;
  scopes?: string[];
  selfApproval?: boolean;
  maxConcurrentTasks?: number;
  rateLimit?: { requestsPerMinute: number; burstCapacity: number };
  limits?: Record<string, StepLimitManifest>;
  /** Set by a worker in debug mode. */
  debug?: true;
  serviceLevel?: { availability?: number; latencyMs?: number };
  metadata?: JsonObject;
}

export interface SkillManifest {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  inputModes?: string[];
  outputModes?: string[];
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  scopes?: string[];
  /** Listed on the extended card only. */
  extended: boolean;
  deadlineMs?: number;
  cacheTtlMs?: number;
  cleansUpAfter?: ("canceled" | "failed")[];
}

export interface ExtensionManifest {
  uri: string;
  description?: string;
  required: boolean;
  params?: JsonObject;
}

export interface RetryManifest {
  attempts: number;
  timeoutAttempts: number;
  initialDelayMs: number;
  maxDelayMs: number;
}
