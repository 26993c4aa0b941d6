import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePort } from "../../../packages/longhaul/src/local-redis/process.ts";
import type { Rig } from "../processes.ts";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;

function programsFolder(): string {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const found = [...(process.env.PATH?.split(delimiter) ?? []), ...debian].find((dir) =>
    existsSync(join(dir, "initdb")),
  );
  if (found) return found;
  throw new Error("SDK-Postgres needs PostgreSQL. Run `apt-get install postgresql`, or leave it out with --systems.");
}

/** With PostgreSQL's defaults, which sync every commit to disk. Gives its URL. */
export async function startPostgres(rig: Rig): Promise<string> {
  const [bin, data, port] = [programsFolder(), join(rig.dir, "postgres"), await freePort()];
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  chmodSync(rig.dir, 0o1777);
  const init = ["-D", data, "-U", "bench", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync(join(bin, "initdb"), init, { ...user, cwd: rig.dir, stdio: "pipe" });
  const command = [join(bin, "postgres"), "-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", data];
  await rig.start("postgres", command, /ready to accept connections/, { ...user, killSignal: "SIGQUIT" });
  return `postgresql://bench@127.0.0.1:${port}/postgres`;
}
