import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, inject, test } from "vitest";
import { counted, expectOneHistory, foldText, forSkill, times } from "../support/agent-client.ts";
import {
  artifactText,
  defer,
  eventually,
  postRpc,
  rpc,
  runLonghaul,
  startRedis,
  tempFolder,
  userMessage,
} from "../support/index.ts";
import { keysOf } from "../support/keys.ts";
import { createLab } from "../support/lab.ts";
import { startProxy } from "../support/proxy.ts";
import { startReceiver } from "../support/receiver.ts";
import { startCluster, startSentinelSet } from "../support/topologies.ts";

const env = { LONGHAUL_MIN_REPLICAS: "1", LONGHAUL_PUSH_ALLOW: "127.0.0.1" };
/** For finding slots, which do not depend on the prefix. */
const keys = keysOf("any");
const patiently = (work) => eventually(work, { timeout: 90_000, interval: 200 });

const page = readFileSync(new URL("../../docs/security.md", import.meta.url), "utf8");
const [user, sentinelUser] = [...page.matchAll(/^ACL SETUSER (.+)$/gm)].map(([, rules]) => rules);

/** Its `url` names the documented users, with the patterns changed to the prefixes of labs. */
async function start(topology, query = "") {
  const set = await topology({
    binary: inject("redisBinary"),
    dir: tempFolder(),
    args: ["--appendfsync", "no", "--user", ...user.replaceAll("longhaul:*", "lab-*").split(" ")],
    sentinelConfig: [`user ${sentinelUser}`],
  });
  defer(set.stop);
  return { ...set, url: set.url.replace("://", "://longhaul:PASSWORD@") + query };
}

async function expectNothingDenied(servers) {
  for (const server of servers) expect(await server.call("acl", "log")).toEqual([]);
}

/** Starts streams and questions, lets the fault happen, and checks that all of them end whole, with no restart. */
async function outlive({ demo }, fault) {
  const asking = await times(12, () => patiently(() => demo.send(userMessage("ask"))));
  const readings = await times(12, () => demo.stream(userMessage("steps 40 100")));
  await eventually(() => readings.every(({ frames }) => frames.length > 4));
  await fault();

  for (const { id } of asking) {
    const answer = userMessage("back", { taskId: id });
    expect(artifactText(await patiently(() => demo.send(answer)))).toBe("back");
  }
  for (const { ended } of readings) {
    expectOneHistory(await ended, "COMPLETED");
    expect(Object.values(foldText(await ended))).toEqual([counted(40)]);
  }
}

async function expectRefusal(url, cause) {
  const { status, output } = await runLonghaul("gateway", { redis: { url }, env: { LONGHAUL_PORT: "0" } });
  expect([status, output]).toEqual([1, expect.stringContaining(cause)]);
}

test("every process follows Sentinel's failovers, from a killed master and from a frozen one", async () => {
  const set = await start(startSentinelSet, "?sentinelUsername=finder&sentinelPassword=SECRET");
  await expectRefusal(`redis://127.0.0.1:${set.sentinels[0].port}`, "redis+sentinel://");
  await expectRefusal(set.url.replace("main", "mian"), "Check REDIS_URL");

  const lab = createLab(set);
  const [gateway] = await Promise.all([lab.gatewayProcess({ env }), lab.worker({ env })]);
  const killed = await set.master();
  await outlive(gateway, () => killed.kill());

  await set.rejoin(killed);
  await set.whenWhole();
  const frozen = await set.master();
  await outlive(gateway, () => frozen.signal("SIGSTOP"));
  expect(await gateway.demo.count()).toBe(48);
  await expectNothingDenied([...set.sentinels, ...set.servers.filter((server) => server !== frozen)]);
  for (const { call } of set.sentinels) expect(await call("client", "list")).toMatch(/ sub=1 .* user=finder /);
});

test("a cluster holds tasks on all of its masters, through a slot's migration and a master's failover", async () => {
  const cluster = await start(startCluster);
  await expectRefusal(`redis://127.0.0.1:${cluster.servers[0].port}`, "redis+cluster://");

  const lab = createLab(cluster, { partitions: 6 });
  const [gateway] = await Promise.all([lab.gatewayProcess(), lab.worker()]);
  await outlive(gateway, async () => {
    for (const key of [keys.due(0), keys.due(1), keys.due(2), keys.registry("agents")]) await cluster.moveSlotOf(key);
  });
  for (const master of await cluster.masters()) expect(await master.call("dbsize")).toBeGreaterThan(10);

  const strict = createLab(cluster, { partitions: 6 });
  const [second] = await Promise.all([strict.gatewayProcess({ env }), strict.worker({ env })]);
  const victim = await cluster.masterOf(keys.registry("agents"));
  await outlive(second, async () => {
    await victim.kill();
    await patiently(async () => (await cluster.masterOf(keys.registry("agents"))) !== victim);
    // Its successor has no replica until it is back.
    await victim.restart();
  });
  expect(await second.demo.count()).toBe(24);
  await expectNothingDenied(cluster.servers);
});

test("an idle worker takes jobs from every partition after a cluster's failovers", async () => {
  const cluster = await start(startCluster);
  const lab = createLab(cluster, { partitions: 12 });
  const [{ demo }] = await Promise.all([lab.gatewayProcess(), lab.worker()]);
  for (const key of [keys.due(0), keys.due(1)]) {
    const victim = await cluster.masterOf(key);
    await victim.kill();
    await patiently(async () => (await cluster.masterOf(key)) !== victim);
    await victim.restart();
    await cluster.whenWhole();
  }

  const tasks = await times(60, () => patiently(() => demo.send(userMessage("hello"))));
  expect(new Set(tasks.map(({ status }) => status.state))).toEqual(new Set(["TASK_STATE_COMPLETED"]));
});

test("with too few replicas nothing is acknowledged, shown or sent, and all goes on when they are back", async () => {
  const master = await startRedis({ args: ["--repl-diskless-sync-delay", "0"] });
  const replica = await startRedis({ args: ["--replicaof", "127.0.0.1", String(master.port)] });
  const lab = createLab(master);
  const [gateway, receiver] = await Promise.all([lab.gatewayProcess({ env }), startReceiver(), lab.worker({ env })]);
  const id = await gateway.lab.start(forSkill("steps", "go"));
  await rpc(gateway.lab.url, "CreateTaskPushNotificationConfig", { taskId: id, url: receiver.url });
  const { frames, ended } = await gateway.lab.subscribe(id, 0);
  await eventually(() => foldText(frames).output === "one two ");

  replica.signal("SIGSTOP");
  const [shown, message] = [frames.length, userMessage("sent twice")];
  // The master takes this, and tells its subscribers.
  await expect(gateway.lab.cancel(id)).rejects.toMatchObject({ status: 503 });
  const refused = await postRpc(gateway.demo.url, "SendMessage", { message });
  expect([refused.status, (await refused.json()).error.message]).toEqual([503, expect.stringContaining("replicas")]);
  expect((await fetch(`${gateway.url}/readyz`)).status).toBe(503);
  expect(frames).toHaveLength(shown);
  expect(receiver.requests.filter(({ eventId }) => eventId > shown)).toEqual([]);

  replica.signal("SIGCONT");
  expect(artifactText(await patiently(() => gateway.demo.send(message)))).toBe("sent twice");
  await gateway.lab.cancel(id);
  expectOneHistory(await ended, "CANCELED");
  await receiver.untilEnd();
});

test("a run whose last commits a failover has lost starts again from what is left, and leaves no hole", async () => {
  const master = await startRedis({ args: ["--repl-diskless-sync-delay", "0"] });
  const replica = await startRedis({ args: ["--replicaof", "127.0.0.1", String(master.port)] });
  const address = await startProxy(master);
  const lab = createLab(address);
  const [{ demo }] = await Promise.all([lab.gateway(), lab.worker()]);
  const next = createLab(replica).inspect();
  await eventually(async () => /master_link_status:up/.test(await next.info()));

  const { frames, close } = await demo.stream(userMessage("chunks 300 20"));
  await eventually(() => frames.length > 10);
  await next.replicaof("NO", "ONE");
  const kept = frames.length;
  await eventually(() => frames.length > kept + 10);
  close();
  address.leadTo(replica);

  await patiently(() => demo.get(frames[0].task.id));
  expect(artifactText(await demo.reaches(frames[0].task.id, "COMPLETED"))).toBe(counted(300));
});

test("near maxmemory new tasks are refused and accepted ones finish; at it nothing spins, and all recovers", async () => {
  const redis = await startRedis();
  const lab = createLab(redis);
  const [gateway] = await Promise.all([lab.gatewayProcess(), lab.worker()]);
  const { demo } = gateway;
  const admin = lab.inspect();
  const figure = async (name) => Number(new RegExp(`^${name}:(\\d+)`, "m").exec(await admin.info())[1]);
  const first = userMessage("ask");
  const asking = [await demo.send(first), await demo.send(userMessage("ask"))];

  await admin.config("SET", "maxmemory", (await figure("used_memory")) + 8_000_000);
  const send = () => demo.start(userMessage("x".repeat(20_000)));
  const accepted = [];
  let refusal;
  while (!refusal) {
    await send().then(
      (id) => accepted.push(id),
      (error) => (refusal = error),
    );
    await delay(10);
  }
  expect(refusal).toMatchObject({ status: 503, message: expect.stringContaining("nearly full") });
  for (const id of accepted) await demo.reaches(id, "COMPLETED");
  expect((await demo.send(first)).id).toBe(asking[0].id);
  expect(artifactText(await demo.answer(asking[0].id, "still room"))).toBe("still room");

  await admin.config("SET", "maxmemory", 0);
  const { frames, ended } = await demo.subscribe(await patiently(() => demo.start(userMessage("steps 100 100"))), 0);
  await eventually(() => frames.length > 4);
  await admin.config("SET", "maxmemory", 1_000_000);
  const late = lab.worker();
  const answer = userMessage("later", { taskId: asking[1].id });
  await expect(demo.send(answer)).rejects.toMatchObject({ status: 503, message: expect.stringContaining("is full") });
  const [errorsBefore, since] = [await figure("total_error_replies"), Date.now()];
  await delay(3000);
  expect(((await figure("total_error_replies")) - errorsBefore) / ((Date.now() - since) / 1000)).toBeLessThan(50);

  await admin.config("SET", "maxmemory", 0);
  await late;
  expect(artifactText(await demo.send(answer))).toBe("later");
  expectOneHistory(await ended, "COMPLETED");
  expect(Object.values(foldText(await ended))).toEqual([counted(100)]);
});
