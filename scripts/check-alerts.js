// Has promtool check and test the alert rules, and parse the dashboard's queries.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function promtool(...args) {
  const { status, error } = spawnSync("promtool", args, { stdio: "inherit" });
  if (error) console.error(`promtool did not start (${error.code}). It comes with Prometheus; put it on the PATH.`);
  if (status !== 0) process.exitCode = 1;
}

const { panels } = JSON.parse(readFileSync("deploy/grafana/longhaul.json", "utf8"));
const rules = panels
  .flatMap(({ targets = [] }) => targets)
  .map(({ expr }, index) => ({ record: `query_${index}`, expr: expr.replaceAll("$__rate_interval", "5m") }));
const folder = mkdtempSync(join(tmpdir(), "longhaul-alerts-"));
const queries = join(folder, "dashboard.yml");
writeFileSync(queries, JSON.stringify({ groups: [{ name: "dashboard", rules }] }));

promtool("check", "rules", "--lint-fatal", "deploy/prometheus/rules.yml", queries);
promtool("test", "rules", "deploy/prometheus/rules.test.yml");
rmSync(folder, { recursive: true });
