import { QueryClient, useQuery } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { useSyncExternalStore } from "react";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Job = Schemas["Job"];
export type Summary = Schemas["Summary"];
export type Repair = Schemas["Repair"];
export type JobEvent = Schemas["Event"];

const TOKEN = "reknit-token";

export class ApiError extends Error {
  /** 0 if the server did not answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]) =>
  error instanceof ApiError && statuses.includes(error.status);

export const queries = new QueryClient({
  defaultOptions: {
    // The server is on this machine, so it makes no difference whether the machine is online.
    queries: {
      retry: false,
      networkMode: "always",
      refetchInterval: (query) => hasStatus(query.state.error, 0) && 2000,
    },
    mutations: { networkMode: "always" },
  },
});

let isLocked = false;

function onAnswer(listener: () => void) {
  addEventListener("reknit-answer", listener);
  return () => removeEventListener("reknit-answer", listener);
}

/** Whether the server's last answer was that it does not know the token. */
export const useIsLocked = () => useSyncExternalStore(onAnswer, () => isLocked);

/** Keep the address's token out of the history. Unlike a cookie, storage is for one port only. */
export function takeToken() {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (token) {
    localStorage.setItem(TOKEN, token);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  addEventListener("storage", (event) => event.key === TOKEN && void queries.invalidateQueries());
}

export function setToken(token: string) {
  localStorage.setItem(TOKEN, token);
  return queries.invalidateQueries();
}

/** `fetch` with the token. Whatever goes wrong is an ApiError with the server's own words. */
export async function send(request: Request): Promise<Response> {
  const token = encodeURIComponent(localStorage.getItem(TOKEN) ?? "");
  request.headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(request).catch(() => {
    throw new ApiError(0, "The server does not answer. Is `reknit serve` still running?");
  });
  isLocked = response.status === 401;
  dispatchEvent(new Event("reknit-answer"));
  if (!response.ok) {
    const problem = (await response.json().catch(() => null)) as { detail: string } | null;
    throw new ApiError(response.status, problem?.detail ?? response.statusText);
  }
  return response;
}

export const api = createClient<paths>({ fetch: send });

/** `send` throws on every error, so there is always data. */
export const data = async <T>(answer: Promise<{ data?: T }>) => (await answer).data as T;

export const byId = (id: number) => ({ params: { path: { id } } });

export const isOpen = (job: { status: Summary["status"] }) =>
  job.status === "queued" || job.status === "running";

export const useHealth = () =>
  useQuery({ queryKey: ["health"], queryFn: () => data(api.GET("/api/health")), staleTime: 5000 });

export const jobQuery = (id: number) => ({
  queryKey: ["job", id],
  queryFn: () => data(api.GET("/api/jobs/{id}", byId(id))),
});
