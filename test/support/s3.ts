import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { S3 } from "@aws-sdk/client-s3";
import { eventually } from "./eventually.ts";
import { tempFolder } from "./folder.ts";
import { spawnProcess } from "./processes.ts";

const weed = fileURLToPath(new URL("../../node_modules/.seaweedfs/bin/weed", import.meta.url));
const credentials = { accessKeyId: "test", secretAccessKey: "only-for-this-test" };

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** A SeaweedFS on loopback, with one bucket. `env` points a Longhaul process at it. */
export async function startS3() {
  if (!existsSync(weed)) throw new Error("This test needs SeaweedFS. Install it with scripts/install-seaweedfs.sh.");
  const { accessKeyId: accessKey, secretAccessKey: secretKey } = credentials;
  const identity = {
    name: "test",
    credentials: [{ accessKey, secretKey }],
    actions: ["Admin", "Read", "Write", "List"],
  };
  const dir = tempFolder({ "s3.json": JSON.stringify({ identities: [identity] }) });
  const names = ["s3", "master", "volume", "filer"].flatMap((service) => [`${service}.port`, `${service}.port.grpc`]);
  const ports = await freePorts(names.length);
  const flags = {
    ...Object.fromEntries(names.map((name, index) => [name, ports[index]])),
    dir,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 1024,
    "volume.max": 50,
    "volume.minFreeSpace": "100MiB",
    "filer.localSocket": join(dir, "filer.sock"),
    s3: true,
    "s3.ip.bind": "127.0.0.1",
    "s3.port.iceberg": 0,
    "s3.localSocket": join(dir, "s3.sock"),
    "s3.config": join(dir, "s3.json"),
  };
  const args = ["server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  const server = spawnProcess(weed, { args, cwd: dir });

  const endpoint = `http://127.0.0.1:${ports[0]}`;
  const client = new S3({ endpoint, forcePathStyle: true, region: "us-east-1", credentials });
  const Bucket = "files";
  await eventually(() => client.createBucket({ Bucket }), { timeout: 120_000, interval: 500 });
  return {
    server,
    env: {
      LONGHAUL_FILE_STORE: `s3://${Bucket}/under test`,
      LONGHAUL_S3_ENDPOINT: endpoint,
      AWS_ACCESS_KEY_ID: accessKey,
      AWS_SECRET_ACCESS_KEY: secretKey,
      AWS_EC2_METADATA_DISABLED: "true",
    },
    keys: async () => ((await client.listObjectsV2({ Bucket })).Contents ?? []).map(({ Key }) => Key),
    unfinished: async () => (await client.listMultipartUploads({ Bucket })).Uploads ?? [],
  };
}
