import { createParser } from "eventsource-parser";
import { useEffect, useState } from "react";
import { api, byId, data, isOpen, jobQuery, queries, type JobEvent } from "./client";

const RETRY_MILLISECONDS = 1000;

/** A job's events so far. A stream that drops is taken up again after the last one. */
export function useEvents(id: number) {
  const [events, setEvents] = useState<JobEvent[]>([]);
  const [state, setState] = useState<"live" | "lost" | "ended">("live");

  useEffect(() => {
    const leaving = new AbortController();
    let last = 0;

    async function follow() {
      const body = await data(
        api.GET("/api/jobs/{id}/events", {
          params: { ...byId(id).params, header: { "last-event-id": last } },
          parseAs: "stream",
          signal: leaving.signal,
        }),
      );
      setState("live");
      const fresh: JobEvent[] = [];
      const parser = createParser({
        onEvent: (message) => {
          fresh.push(JSON.parse(message.data) as JobEvent);
          last = Number(message.id);
        },
      });
      const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        parser.feed(part.value);
        const batch = fresh.splice(0);
        setEvents((earlier) => [...earlier, ...batch]);
        if (batch.some((each) => each.event === "changed")) await refresh();
      }
    }

    const refresh = () => queries.invalidateQueries({ queryKey: ["job", id] });

    async function persist() {
      while (!leaving.signal.aborted) {
        try {
          await follow();
          // A server that is stopping ends its streams too.
          if (!isOpen(await queries.fetchQuery(jobQuery(id)))) return setState("ended");
        } catch {
          if (leaving.signal.aborted) return;
          void refresh();
        }
        setState("lost");
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }

    void persist();
    return () => leaving.abort();
  }, [id]);

  return { events, state };
}
