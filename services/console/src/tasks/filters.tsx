import { Search, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Query } from "../api/http.ts";
import { useProfile } from "../api/queries.ts";
import { AgentFilter, Segments, Select, useAddress } from "../ui/controls.tsx";
import { STATE_GROUPS } from "../ui/state.tsx";

const PERIODS = {
  "Any time": "",
  "Last hour": "1h",
  "Last 6 hours": "6h",
  "Last 24 hours": "24h",
  "Last 7 days": "168h",
  "Between…": "custom",
};

/** The query for the filters in an address. A period is counted back from now. */
export function queryOf({ q, state, agent, tenant, subject, period = "", since, until }: Query): Query {
  const hours = /^(\d{1,5})h$/.exec(period)?.[1];
  const from = hours ? new Date(Date.now() - Number(hours) * 3_600_000).toISOString() : since;
  return { q, state, agent, tenant, subject, since: from, until };
}

export function Filters(): ReactNode {
  const [address, change] = useAddress();
  const { may } = useProfile();
  const isCustom = address.period === "custom" || Boolean(address.since ?? address.until);
  const search = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "/" || document.activeElement?.matches("input:not([type=checkbox]), textarea, select")) return;
      event.preventDefault();
      search.current?.querySelector("input")?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <search className="filters">
      <div className="search" ref={search}>
        <Search />
        <TextFilter name="q" label="Search" placeholder="Id, context, caller or message" />
        <kbd className="wide-only">/</kbd>
      </div>
      <AgentFilter />
      <Select
        label="Sent"
        options={PERIODS}
        value={isCustom ? "custom" : address.period}
        onChange={(period) => change({ period, since: undefined, until: undefined })}
      />
      {isCustom && <TimeFilter name="since" label="From" />}
      {isCustom && <TimeFilter name="until" label="Until" />}
      {(may.viewAllTenants || address.tenant) && <TextFilter name="tenant" label="Tenant" placeholder="Any tenant" />}
      <div className="row whole">
        <Segments
          label="State"
          options={{ All: "", ...STATE_GROUPS }}
          value={address.state}
          onChange={(state) => change({ state })}
        />
        {address.subject && (
          <button
            type="button"
            aria-label={`Stop filtering by ${address.subject}`}
            onClick={() => change({ subject: undefined })}
          >
            From {address.subject} <X />
          </button>
        )}
      </div>
    </search>
  );
}

const TYPING_PAUSE_MS = 300;

function TextFilter({ name, label, placeholder }: { name: string; label: string; placeholder: string }): ReactNode {
  const [address, change] = useAddress();
  const value = address[name] ?? "";
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  // For the browser's back button. What is being typed is left alone.
  useEffect(() => {
    if (input.current && timer.current === undefined && input.current.value.trim() !== value)
      input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const onChange = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      change({ [name]: input.current?.value.trim() });
    }, TYPING_PAUSE_MS);
  };
  return (
    <input ref={input} type="search" aria-label={label} placeholder={placeholder} maxLength={256} onChange={onChange} />
  );
}

/** The address has the time in UTC, so that a link means the same to everyone. The field shows local time. */
function TimeFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [address, change] = useAddress();
  const time = new Date(address[name] ?? "");
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);
  return (
    <input
      type="datetime-local"
      aria-label={label}
      defaultValue={local}
      onChange={({ target }) => change({ period: "custom", [name]: new Date(target.value).toJSON() })}
    />
  );
}
