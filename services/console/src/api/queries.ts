import type { Profile, TaskSummary } from "@longhaul/operations";
import { keepPreviousData, QueryCache, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { ApiError, get, isRefusal, type Query } from "./http.ts";

export const PROFILE_PATH = "/admin/me";

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The browser's idea of being offline says nothing about a gateway on this machine.
    queries: { networkMode: "always", retry: (failures, error) => failures < 1 && !isRefusal(error) },
    mutations: { networkMode: "always", onError: noticeSignOut, onSettled: refreshLists },
  },
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey[0] !== PROFILE_PATH && noticeSignOut(error),
  }),
});

/** A credential that is no longer taken leads back to the sign-in page. */
export function noticeSignOut(error: unknown): void {
  if (error instanceof ApiError && error.status === 401) void queryClient.refetchQueries({ queryKey: [PROFILE_PATH] });
}

function refreshLists(): void {
  for (const path of ["/admin/inbox", "/admin/tasks"]) void queryClient.invalidateQueries({ queryKey: [path] });
}

/** Reads a route, and again every `everyMs` while the tab is visible. While a new query loads, the old answer stays. */
export function useApi<Result>(path: string, query: Query = {}, everyMs?: number): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [path, query],
    queryFn: () => get<Result>(path, query),
    refetchInterval: everyMs,
    placeholderData: keepPreviousData,
  });
}

export const ProfileContext = createContext<Profile | undefined>(undefined);

export function useProfile(): Profile {
  const profile = use(ProfileContext);
  if (!profile) throw new Error("Nobody is signed in.");
  return profile;
}

type Owned = Pick<TaskSummary, "owner">;

// These only decide what is offered. The gateway decides what is allowed.

export function mayOperate({ may, tenant }: Profile, { owner }: Owned): boolean {
  return may.operateAllTenants || (may.operate && owner.tenant === tenant);
}

export function mayAnswer({ may, tenant, subject }: Profile, { owner }: Owned): boolean {
  return may.call && owner.tenant === tenant && owner.subject === subject;
}
