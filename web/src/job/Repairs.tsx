import { useMutation } from "@tanstack/react-query";
import { Check, Copy, Download, FileDown, Split, Undo2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api, byId, data, queries, type Job, type Repair } from "../api/client";
import { FileDiff, type Layout } from "../code/FileDiff";
import { TextDiff } from "../code/TextDiff";
import { Badge, Segments } from "../ui/controls";
import { Callout } from "../ui/states";
import { Prose } from "../ui/text";
import { proposerName, sentence } from "../ui/words";
import type { Story } from "./story";

const STATES = { applied: "Applied", undone: "Undone", saved: "Not applied", none: "Not saved" };

export function Repairs({ job, story }: { job: Job; story: Story }) {
  const areRivals = job.verdict === "suggested" && job.repairs.length > 1;
  const [layout, setLayout] = useState<Layout>(areRivals || innerWidth < 800 ? "unified" : "split");
  if (!job.repairs.length) return null;

  return (
    <section className="stack close" aria-label="Result">
      <div className="subheading">
        <h2>{areRivals ? "Competing suggestions" : "The change"}</h2>
        <Segments
          label="Layout of the diff"
          options={{ split: "Side by side", unified: "Unified" }}
          value={layout}
          onChange={setLayout}
        />
      </div>
      {story.tie?.difference && (
        <p className="callout plain" aria-label="What separates them" role="note">
          <Split />
          <span>
            <strong>What separates {story.tie.ids.slice(0, 2).join(" and ")}: </strong>
            <code>{story.tie.difference}</code>
          </span>
        </p>
      )}
      <div className={areRivals ? "pair top" : "stack"}>
        {job.repairs.map((repair, index) => (
          <Card
            key={repair.id}
            {...{ job, repair, layout }}
            aside={index && !areRivals ? `for ${repair.failure}, which no run has reached` : ""}
          />
        ))}
      </div>
    </section>
  );
}

function Card(props: { job: Job; repair: Repair; layout: Layout; aside: string }) {
  const { job, repair, layout, aside } = props;
  const isApplied = repair.state === "applied";
  const isSaved = repair.state !== "none";
  const { path } = byId(repair.id).params;
  const patch = () => data(api.GET("/api/jobs/{id}/patch", { params: { path }, parseAs: "blob" }));

  const actions = {
    async write() {
      const route = isApplied ? "/api/jobs/{id}/undo" : "/api/jobs/{id}/apply";
      queries.setQueryData(["job", job.id], await data(api.POST(route, { params: { path } })));
    },
    copy: async () => navigator.clipboard.writeText(await (await patch()).text()),
    download: async () => save(await patch(), `reknit-${repair.id}.patch`),
    async file(name: string) {
      const params = { path, query: { path: name } };
      const blob = await data(api.GET("/api/jobs/{id}/file", { params, parseAs: "blob" }));
      save(blob, name.split("/").pop()!);
    },
  };
  const action = useMutation({ mutationFn: (run: () => Promise<void>) => run() });
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [isCopied]);

  return (
    <article className="card repair" aria-label={`Repair ${repair.id}`}>
      <header>
        <h3>
          Repair {repair.id}
          <span role="status">
            <Badge tone={isApplied ? "good" : "plain"}>{STATES[repair.state]}</Badge>
          </span>
          {aside && <small>{aside}</small>}
        </h3>
        {isSaved && (
          <div className="actions">
            <button
              className="quiet"
              onClick={() => action.mutate(actions.copy, { onSuccess: () => setCopied(true) })}
            >
              {isCopied ? <Check /> : <Copy />} {isCopied ? "Copied" : "Copy"}
            </button>
            <button className="quiet" onClick={() => action.mutate(actions.download)}>
              <Download /> Download patch
            </button>
            {job.is_writable && (
              <button
                className={isApplied ? undefined : "primary"}
                onClick={() => action.isPending || action.mutate(() => actions.write())}
              >
                {isApplied ? <Undo2 /> : <Check />} {isApplied ? "Undo" : "Apply"}
              </button>
            )}
          </div>
        )}
      </header>
      {action.error && <Callout tone="bad" text={sentence(action.error.message)} />}
      <ul className="reasons">
        {repair.changes.map(({ reason, proposer }, index) => (
          <li key={index}>
            <Prose text={sentence(reason)} /> <small>from {proposerName(proposer)}</small>
          </li>
        ))}
        {(aside || job.verdict === "suggested") && (
          <li className="aside">
            <Prose text={sentence(repair.proof)} />
          </li>
        )}
      </ul>
      {repair.files.map((file) => (
        <div key={file.path}>
          <div className="file-name">
            <span>{file.path}</span>
            <button className="quiet" onClick={() => action.mutate(() => actions.file(file.path))}>
              <FileDown /> Repaired file
            </button>
          </div>
          <FileDiff file={file} layout={layout} />
        </div>
      ))}
      {!isSaved && <TextDiff diff={repair.diff} />}
      {!job.is_writable && (
        <footer>
          This is in another project. Use{" "}
          <code>{`reknit ${isApplied ? "undo" : "apply"} ${repair.id}`}</code>.
        </footer>
      )}
      {isSaved && job.origin === "submitted" && (
        <footer>Apply and Undo act on this job's copy. Download the change to keep it.</footer>
      )}
    </article>
  );
}

function save(blob: Blob, name: string) {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
