/** What the console is told about signing in. Anyone can read it. */
export interface ConsoleConfig {
  apiKeys: boolean;
  tokens: boolean;
  oidc?: { issuer: string; clientId: string; scope: string; params: Record<string, string> };
}
