// A stand-in for a vendor that screens contracts, at a limited rate, and books lawyers. Every 100th contract is risky.
import { Hono } from "hono";
import { serveOnLoopback } from "../common/loopback.ts";

const CALLS_PER_SECOND = 250;

export interface Vendor {
  url: string;
  bookings: Set<string>;
  /** The id of each contract that was asked for, in order. */
  screened: number[];
}

export async function startVendor(): Promise<Vendor> {
  console.warn("The vendor is a stand-in. To use your own, set VENDOR_URL.");
  const bookings: Set<string> = new Set();
  const screened: number[] = [];
  let window = { second: 0, calls: 0 };

  const app = new Hono()
    .get("/contracts/:id", (c) => {
      const second = Math.floor(Date.now() / 1000);
      window = { second, calls: second === window.second ? window.calls + 1 : 1 };
      if (window.calls > CALLS_PER_SECOND) return c.json({ error: "Too many calls" }, 429, { "Retry-After": "1" });
      const id = Number(c.req.param("id"));
      screened.push(id);
      return c.json({ risky: id % 100 === 0 });
    })
    .put("/bookings/:id", (c) => {
      bookings.add(c.req.param("id"));
      console.warn("The vendor has booked a lawyer.");
      return c.json({ booked: true });
    })
    .delete("/bookings/:id", (c) => {
      const released = bookings.delete(c.req.param("id"));
      if (released) console.warn("The vendor has released the lawyer.");
      return c.json({ released });
    });
  return { url: await serveOnLoopback(app), bookings, screened };
}
