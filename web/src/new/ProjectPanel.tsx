import { useQuery } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { Field, Segments } from "../ui/controls";
import { Loading, Unavailable } from "../ui/states";
import type { Draft } from "./draft";

const MAX_CHIPS = 8;

export function ProjectPanel(props: { draft: Draft; set: (change: Partial<Draft>) => void }) {
  const { draft, set } = props;
  const project = useQuery({ queryKey: ["project"], queryFn: () => data(api.GET("/api/project")) });
  if (project.isPending) return <Loading what="the project" />;
  if (project.isError) return <Unavailable error={project.error} retry={project.refetch} />;

  const isTest = draft.kind === "test";
  const value = draft[draft.kind];
  const offered = isTest ? project.data.tests : project.data.scripts;
  const chips = isTest ? offered : offered.filter((path) => path.includes(value.trim()));
  const hint =
    isTest && !offered.includes(value.trim())
      ? "A command that is not offered here runs only in the sandbox, without your variables."
      : "It runs for real, as it would on the command line. Repairs are tried in the sandbox.";

  return (
    <section className="card" aria-label="Project">
      <header>
        <h2 className="path">{project.data.folder}</h2>
        <Segments
          label="What to run"
          options={{ test: "Tests", script: "A script" }}
          value={draft.kind}
          onChange={(kind) => set({ kind })}
        />
      </header>
      <div className="padded stack">
        <Field label={isTest ? "Test command" : "Script"} hint={hint}>
          {(control) => (
            <input
              {...control}
              className="mono"
              value={value}
              required
              spellCheck={false}
              autoComplete="off"
              onChange={(event) => set({ [draft.kind]: event.target.value })}
            />
          )}
        </Field>
        <div className="chips">
          {chips.slice(0, MAX_CHIPS).map((text) => (
            <button
              type="button"
              key={text}
              aria-pressed={text === value}
              onClick={() => set({ [draft.kind]: text })}
            >
              {text}
            </button>
          ))}
          {chips.length > MAX_CHIPS && <small>and more: type to narrow them</small>}
          {!offered.length && <small>No {draft.kind}s were found in this folder.</small>}
        </div>
      </div>
    </section>
  );
}
