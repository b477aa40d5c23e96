import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, PencilLine, SearchX } from "lucide-react";
import { useMemo } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { api, byId, data, hasStatus, isOpen, jobQuery, type Job } from "../api/client";
import { useEvents } from "../api/useEvents";
import { draftOf, saveDraft } from "../new/draft";
import { Callout, Empty, Loading, Unavailable } from "../ui/states";
import { When } from "../ui/text";
import { commandOf, ORIGINS, outcomeOf, sentence } from "../ui/words";
import { Attempts } from "./Attempts";
import { Evidence } from "./Evidence";
import { Repairs } from "./Repairs";
import { storyOf } from "./story";
import { Verdict } from "./Verdict";

export function JobView({ id }: { id: number }) {
  const { data: job, error, refetch } = useQuery(jobQuery(id));
  if (job) {
    return job.id === id ? <Loaded job={job} /> : <Redirect to={`/repairs/${job.id}`} replace />;
  }
  if (hasStatus(error, 404, 422)) {
    return (
      <Empty icon={SearchX} title={`There is no repair ${id}`}>
        <Link href="/history">See the history</Link>
      </Empty>
    );
  }
  return error ? <Unavailable error={error} retry={refetch} /> : <Loading what="the repair" />;
}

function Loaded({ job }: { job: Job }) {
  const { events, state } = useEvents(job.id);
  const story = useMemo(() => storyOf(events), [events]);
  const [, navigate] = useLocation();
  const cancel = useMutation({
    mutationFn: () => api.POST("/api/jobs/{id}/cancel", byId(job.id)),
  });
  const again = useMutation({
    mutationFn: () => data(api.GET("/api/jobs/{id}/request", byId(job.id))),
    onSuccess: (request) => {
      saveDraft(draftOf(request));
      navigate("/");
    },
  });
  const problem = isOpen(job) ? cancel.error : again.error;
  const isCancelling = cancel.isPending || cancel.isSuccess;

  return (
    <div className="stack">
      <title>{`${outcomeOf(job)[0]} · Repair ${job.id} · Reknit`}</title>
      <div className="heading">
        <div>
          <h1 className="clamped">
            <span className="number">#{job.id}</span> {job.bug || job.failure || commandOf(job)}
          </h1>
          <p className="facts">
            <code>{commandOf(job)}</code>
            <span>{job.origin === "submitted" ? ORIGINS.submitted : job.project}</span>
            <When seconds={job.created} />
          </p>
        </div>
        {(isOpen(job) || events.length > 0) && (
          <button
            aria-disabled={isOpen(job) && isCancelling}
            onClick={() => (isOpen(job) ? cancel : again).mutate()}
          >
            {isOpen(job) ? <Ban /> : <PencilLine />}
            {isOpen(job) ? (isCancelling ? "Cancelling…" : "Cancel") : "Edit and run again"}
          </button>
        )}
      </div>
      {problem && <Callout tone="bad" text={sentence(problem.message)} />}
      {state === "lost" && (
        <Callout
          tone="doubt"
          title="The connection to the server is lost."
          text="This page goes on from here as soon as it is back."
        />
      )}
      <Verdict job={job} story={story} />
      {!isOpen(job) && <Repairs job={job} story={story} />}
      <div className="pair top">
        <Attempts story={story} isLive={job.status === "running"} />
        <Evidence story={story} />
      </div>
      {state === "ended" && !events.length && (
        <p className="aside">
          {job.origin === "elsewhere"
            ? "This ran from the command line or the library, which keep the result and not each attempt."
            : "This job's attempts, values and output have been erased, as they are after 7 days."}
        </p>
      )}
    </div>
  );
}
