import { useMutation } from "@tanstack/react-query";
import { FlaskConical, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { api, data, queries, useHealth } from "../api/client";
import { Segments } from "../ui/controls";
import { Callout } from "../ui/states";
import { sentence } from "../ui/words";
import { draftOf, named, requestOf, saveDraft, savedDraft, type Draft } from "./draft";
import { EXAMPLE } from "./example";
import { FilesPanel } from "./FilesPanel";
import { Options } from "./Options";
import { ProjectPanel } from "./ProjectPanel";

export function NewRepair() {
  const [draft, setDraft] = useState(savedDraft);
  const [, navigate] = useLocation();
  const { data: health, error } = useHealth();
  const set = (change: Partial<Draft>) => setDraft((old) => ({ ...old, ...change }));
  useEffect(() => saveDraft(draft), [draft]);

  const start = useMutation({
    mutationFn: async () => data(api.POST("/api/jobs", { body: requestOf(draft) })),
    onSuccess: (job) => {
      queries.setQueryData(["job", job.id], job);
      navigate(`/repairs/${job.id}`);
    },
    onError: () => queries.invalidateQueries({ queryKey: ["health"] }),
  });

  function loadExample() {
    setDraft({ ...draftOf(EXAMPLE), models: draft.models });
    start.reset();
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!start.isPending) start.mutate();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      <title>New repair · Reknit</title>
      <div className="heading">
        <div>
          <h1>New repair</h1>
          <p>Reknit tries repairs in a sandbox, and keeps the one that the evidence supports.</p>
        </div>
        <Segments
          label="Where the code is"
          options={{ files: "Paste files", project: "This project" }}
          value={draft.mode}
          onChange={(mode) => set({ mode })}
        />
        <button type="button" onClick={loadExample}>
          <FlaskConical /> Load an example
        </button>
      </div>
      {error && <Callout tone="bad" text={error.message} />}
      {health?.sandbox.problem && (
        <Callout
          tone="bad"
          title="Nothing can run without a sandbox:"
          text={health.sandbox.problem}
          fix={health.sandbox.fix}
        />
      )}
      {health?.models.map(
        ({ name, problem, fix }) =>
          problem && (
            <Callout
              key={name}
              tone="doubt"
              title={`${name || "No model"}:`}
              text={problem}
              fix={fix}
            />
          ),
      )}
      {draft.mode === "project" ? (
        <ProjectPanel draft={draft} set={set} />
      ) : (
        <div className="pair">
          <FilesPanel
            title="Source"
            hint="Paste the code to repair, or drop files here."
            files={draft.files}
            onChange={(files) => setDraft((old) => named({ ...old, files }))}
          />
          <FilesPanel
            title="Tests"
            hint="Tests that import the source. With none, it runs as a script."
            files={draft.tests}
            onChange={(tests) => setDraft((old) => named({ ...old, tests }))}
          />
        </div>
      )}
      <Options draft={draft} set={set} />
      <div className="submit">
        {start.error && <Callout tone="bad" text={sentence(start.error.message)} />}
        <button className="primary" disabled={start.isPending}>
          <Play /> Start repair
        </button>
        <small>
          {draft.mode === "files"
            ? "Submitted code runs only in the sandbox, and sees none of your files."
            : draft.dryRun
              ? "No file changes until you apply a repair."
              : "A proven repair is written to your files, and can be undone."}
        </small>
        <kbd>Ctrl Enter</kbd>
      </div>
    </form>
  );
}
