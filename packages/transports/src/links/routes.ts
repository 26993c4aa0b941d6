import type { Logger } from "@longhaul/infra";
import type { Identity, LinkReply, OpenLink, Operations } from "@longhaul/operations";
import { A2AError } from "@longhaul/protocol";
import type { Context, Hono } from "hono";
import { accepts } from "hono/accepts";
import { getCookie } from "hono/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { LINK_COOKIE } from "../console/console-config.ts";
import type { ConsoleSignIn } from "../console/console-page.ts";
import { readForm, readJson } from "../http/body.ts";
import { httpStatus, toA2AError } from "../http/errors.ts";
import { rootUrl } from "../http/request-context.ts";
import { bodyOfForm, type Html } from "./form.ts";
import { closedPage, errorPage, openPage, PAGE_POLICY } from "./page.ts";

const PATH = "/decide/:taskId/:token";

export interface LinkRoutesOptions {
  operations: Operations;
  log: Logger;
  publicUrl?: string;
  signIn: ConsoleSignIn;
}

/** Where the links of `notify` lead. A browser gets pages, and a program JSON. Only a POST decides. */
export function addLinkRoutes(app: Hono, options: LinkRoutesOptions): void {
  const { operations } = options;
  const { readLink, decideByLink } = operations.run;

  app.get(PATH, async (c) => {
    const read = readLink(contextOf(c, operations), c.req.param());
    const supports = ["text/html", "application/json"];
    if (accepts(c, { header: "Accept", supports, default: "text/html" }) !== "text/html") return c.json(await read);
    return read.then(
      (link) => send(c, link.state === "open" ? openPage(link) : closedPage(link)),
      (error: unknown) => sendError(c, error, options),
    );
  });

  app.post(PATH, async (c) => {
    if (c.req.header("Content-Type")?.startsWith("application/x-www-form-urlencoded")) {
      return decideByForm(c, c.req.param(), operations).catch((error: unknown) => sendError(c, error, options));
    }
    async function readReply(): Promise<LinkReply> {
      const body = await readJson(c.req.raw);
      return { text: JSON.stringify(body ?? null), json: () => body };
    }
    const { outcome, counts } = await decideByLink(contextOf(c, operations), { ...c.req.param(), readReply });
    return c.json(outcome, counts ? 200 : 409);
  });
}

async function decideByForm(
  c: Context,
  address: { taskId: string; token: string },
  operations: Operations,
): Promise<Response> {
  let posted: { link: OpenLink; entered: URLSearchParams } | undefined;
  async function readReply(): Promise<LinkReply> {
    const entered = await readForm(c.req.raw);
    function json(link: OpenLink): object {
      posted = { link, entered };
      return bodyOfForm(link, entered);
    }
    return { text: entered.toString(), json };
  }
  try {
    const { outcome, counts } = await operations.run.decideByLink(contextOf(c, operations), { ...address, readReply });
    return send(c, closedPage(outcome, !counts), counts ? 200 : 409);
  } catch (error) {
    // After an outage the decision may have been stored, so the form must not say that it was not.
    if (!posted || !(error instanceof A2AError) || httpStatus(error) >= 500) throw error;
    return send(c, openPage(posted.link, { problem: error.message, entered: posted.entered }), httpStatus(error));
  }
}

function contextOf(c: Context, { access }: Operations): Parameters<Operations["run"]["readLink"]>[0] {
  const inbound = c.get("longhaulRequest");
  function authenticate(): Promise<Identity> {
    const token = getCookie(c, LINK_COOKIE);
    const headers = new Headers(inbound.headers);
    if (token) headers.set("Authorization", `Bearer ${encodeURIComponent(token)}`);
    return access.authenticate({ ...inbound, headers });
  }
  return { caller: { method: "link", address: inbound.address }, authenticate };
}

function send(c: Context, page: Html, status: ContentfulStatusCode = 200): Response | Promise<Response> {
  return c.html(page, status, { "Content-Security-Policy": PAGE_POLICY, "Referrer-Policy": "same-origin" });
}

function sendError(
  c: Context,
  thrown: unknown,
  { log, publicUrl, signIn }: LinkRoutesOptions,
): Response | Promise<Response> {
  const error = toA2AError(thrown, log);
  const status = httpStatus(error);
  c.get("longhaulReport")?.failed(error.reason);
  if (status >= 500)
    return send(
      c,
      errorPage(
        "Not available",
        "The server cannot answer now. Open the link again in a moment, to see where it stands.",
      ),
      status,
    );
  if (status !== 401) return send(c, errorPage("This link does not work", error.message), status);
  if (!signIn.config.oidc)
    return send(c, errorPage("Sign in first", "Sign in to the application, and open the link again."), status);
  // In the fragment, which a browser sends to nobody.
  const { taskId, token } = c.req.param();
  const url = `${rootUrl(c, publicUrl)}/console/link#${taskId}/${token}`;
  return send(c, errorPage("Sign in first", "This link works only for the person that it was sent to.", url), status);
}
