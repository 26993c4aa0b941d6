import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { ChatOpenAI } from "@langchain/openai";
import { createClient } from "longhaul/client";
import { expect, test } from "vitest";
import { startIllustrator } from "../../../examples/campaign/illustrator.ts";
import { script as campaignScript } from "../../../examples/campaign/script.ts";
import { expectOneHistory, foldText } from "../../support/agent-client.ts";
import { eventually, startDev, startRedis, userMessage } from "../../support/index.ts";
import { fileOf, install, post } from "./install.ts";
import { approvalAt, isMidStream, modelFor } from "./stage.ts";

const redis = await startRedis();

test.concurrent("the campaign's graph survives a kill in mid-copy, with one research and one image", async () => {
  const model = await modelFor(campaignScript, "Write an advertisement");
  const env = { ...model.env, LONGHAUL_PUSH_ALLOW: "127.0.0.1" };
  const { url, client, replaceWorker } = await install(redis, "campaign", "campaign", env, "agents.ts");
  const illustrator = await startIllustrator(
    new ChatOpenAI({ model: "any", apiKey: "none", configuration: { baseURL: env.OPENAI_BASE_URL } }),
  );
  expect((await post(`${url}/admin/agents`, { url: illustrator })).status).toBe(200);

  const reading = await client.stream(userMessage("A folding bicycle"));
  // The copy never ends, so the image can only come if the two are made in parallel.
  await eventually(() => isMidStream(reading) && "image" in foldText(reading.frames));
  await replaceWorker();
  const signOff = await approvalAt(url);
  expect(signOff.waits).toMatch(/Publish this campaign.*Order yours today/);
  await signOff.decide({ approved: true });

  const frames = await reading.ended;
  expectOneHistory(frames, "COMPLETED");
  expect(isMidStream(reading)).toBe(false);
  const { artifacts } = await client.get(frames[0].task.id);
  const partsOf = (id) => artifacts.find(({ artifactId }) => artifactId === id).parts;
  expect(partsOf("image")).toMatchObject([{ mediaType: "image/svg+xml" }]);
  expect(partsOf("result")[0].data).toEqual({
    url: expect.stringMatching(/^https:\/\/ads\.example\//),
    copy: foldText(frames)["campaign/write 2/call/result"],
  });
  expect(["Describe", "Draw", "Write", "Review"].map(model.count)).toEqual([1, 1, 3, 2]);
});

/** Below the range that the system hands out, so nothing else takes it meanwhile. */
async function freePort() {
  const port = randomInt(20_000, 30_000);
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(() => once(server.close(), "close").then(() => port), freePort);
}

test.concurrent("the campaign's one command registers the outside agent at each start, and a refusal at sign-off rejects the task", async () => {
  const args = [fileOf("campaign"), "--port", String(await freePort())];
  const start = async () => {
    const dev = await startDev({ redis, args, env: { LONGHAUL_PREFIX: "one-command" } });
    await dev.waitFor(/scripted stand-in[\s\S]*is registered/);
    return dev;
  };
  await (await start()).kill();
  const dev = await start();
  const outcome = createClient(`${dev.url}/agents/campaign`)
    .send("A kettle")
    .catch((error) => error);
  await (await approvalAt(dev.url)).decide({ approved: false, note: "Too dull." });
  expect(await outcome).toMatchObject({ code: "TASK_REJECTED", message: expect.stringContaining("Too dull.") });
});
