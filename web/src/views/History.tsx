import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Inbox, Search, SearchX } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { api, data, isOpen, type Summary } from "../api/client";
import { Badge } from "../ui/controls";
import { Empty, Loading, Unavailable } from "../ui/states";
import { When } from "../ui/text";
import { commandOf, ORIGINS, OUTCOMES, outcomeOf } from "../ui/words";

export function History() {
  const [search, setSearch] = useSearchParams();
  const q = search.get("q") ?? "";
  const outcome = (search.get("outcome") || undefined) as keyof typeof OUTCOMES | undefined;
  const history = useInfiniteQuery({
    queryKey: ["history", q, outcome],
    queryFn: ({ pageParam: before, signal }) =>
      data(api.GET("/api/jobs", { params: { query: { q, outcome, before } }, signal })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.pages[0]?.jobs.some(isOpen) ? 1000 : 5000),
  });
  const jobs = history.data?.pages.flatMap((page) => page.jobs);

  function filter(change: Record<string, string>) {
    const given = Object.entries({ q, outcome: outcome ?? "", ...change });
    setSearch(new URLSearchParams(given.filter(([, value]) => value)), { replace: true });
  }

  return (
    <div className="stack">
      <title>History · Reknit</title>
      <div className="heading">
        <div>
          <h1>History</h1>
          <p>Every repair, from this page, the command line and the library.</p>
        </div>
        <div className="filters" role="search">
          <Search />
          <input
            type="search"
            aria-label="Search the history"
            placeholder="File, error, bug or code"
            maxLength={200}
            value={q}
            onChange={(event) => filter({ q: event.target.value })}
          />
          <select
            aria-label="Outcome"
            value={outcome ?? ""}
            onChange={(event) => filter({ outcome: event.target.value })}
          >
            <option value="">Any outcome</option>
            {Object.entries(OUTCOMES).map(([value, [name]]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </div>
      </div>
      {history.error ? (
        <Unavailable error={history.error} retry={history.refetch} />
      ) : !jobs ? (
        <Loading what="the history" />
      ) : jobs.length ? (
        <ul className="card history" aria-label="Repairs">
          {jobs.map((job) => (
            <Row key={job.id} job={job} />
          ))}
        </ul>
      ) : q || outcome ? (
        <Empty icon={SearchX} title="No repair matches">
          <button onClick={() => filter({ q: "", outcome: "" })}>Clear the search</button>
        </Empty>
      ) : (
        <Empty icon={Inbox} title="No repairs yet">
          <p>
            Start one here, or run <code>reknit script.py</code> in a terminal.
          </p>
          <Link href="/" className="button primary">
            Start a repair
          </Link>
        </Empty>
      )}
      {history.hasNextPage && (
        <button className="older" onClick={() => void history.fetchNextPage()}>
          Show older repairs
        </button>
      )}
    </div>
  );
}

function Row({ job }: { job: Summary }) {
  const [name, tone, Icon] = outcomeOf(job);
  const isUsual = job.state !== "undone" && (job.state !== "applied" || tone === "good");
  return (
    <li>
      <Link href={`/repairs/${job.id}`}>
        <span className="number">#{job.id}</span>
        <span className="outcome">
          <Badge tone={tone}>
            <Icon className={job.status === "running" ? "spin" : undefined} /> {name}
          </Badge>
          {!isUsual && <small>{job.state}</small>}
        </span>
        <span className="what">
          <strong>{job.bug || job.failure || commandOf(job)}</strong>
          <small className="mono">{commandOf(job)}</small>
        </span>
        <small className="where">
          <When seconds={job.created} />
          <span>
            {job.origin !== "submitted" && `${job.project.split("/").pop()} · `}
            {ORIGINS[job.origin]}
          </span>
        </small>
      </Link>
    </li>
  );
}
