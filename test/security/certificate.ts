import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { tempFolder } from "../support/index.ts";

/** The paths of a new self-signed certificate for the loopback, and of its key. */
export function makeCertificate() {
  const folder = tempFolder();
  const command =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost " +
    "-addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout key.pem -out cert.pem";
  execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "pipe" });
  return { cert: join(folder, "cert.pem"), key: join(folder, "key.pem") };
}
