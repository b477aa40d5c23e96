import type { ChangeEvent } from "react";
import { useHealth } from "../api/client";
import { Field } from "../ui/controls";
import { modelsOf, runsScript, type Draft } from "./draft";

type Texts = "bug" | "models" | "attempts" | "timeout" | "runner" | "script" | "args" | "stdin";

export function Options({ draft, set }: { draft: Draft; set: (change: Partial<Draft>) => void }) {
  const health = useHealth().data;
  const chosen = modelsOf(draft);
  const usual = health?.models.map((model) => model.name);
  const isSubmitted = draft.mode === "files";

  const bound = (key: Texts) => ({
    value: draft[key],
    onChange: (event: ChangeEvent<{ value: string }>) => set({ [key]: event.target.value }),
  });

  function toggle(name: string) {
    const others = chosen.filter((each) => each !== name && each !== "none" && name !== "none");
    set({ models: (chosen.includes(name) ? others : [...others, name]).join(", ") });
  }

  const check = (key: "dryRun" | "rerun", label: string) => (
    <label className="check">
      <input type="checkbox" checked={draft[key]} onChange={() => set({ [key]: !draft[key] })} />
      {label}
    </label>
  );

  return (
    <section className="card padded stack" aria-label="Options">
      <div className="options">
        <Field label="What is wrong?" hint="Optional. It guides the search and the model.">
          {(control) => <textarea {...control} {...bound("bug")} rows={3} maxLength={4000} />}
        </Field>
        <Field label="Models" hint="Asked in this order, after the rules and the search.">
          {(control) => (
            <>
              <input
                {...control}
                {...bound("models")}
                className="mono"
                placeholder={usual && (usual.join(", ") || "none")}
                spellCheck={false}
              />
              <div className="chips">
                {[...(health?.available ?? []), "none"].map((name) => (
                  <button
                    type="button"
                    key={name}
                    aria-pressed={chosen.includes(name)}
                    onClick={() => toggle(name)}
                  >
                    {name}
                  </button>
                ))}
              </div>
            </>
          )}
        </Field>
        <Field label="Attempts" hint="At most, by models.">
          {(control) => (
            <input
              {...control}
              {...bound("attempts")}
              type="number"
              min={1}
              max={health?.limits.attempts}
              required
            />
          )}
        </Field>
      </div>
      <details>
        <summary>More options</summary>
        <div className="more">
          {isSubmitted && (
            <Field label="Test command" hint="By default, pytest or the language's usual runner.">
              {(control) => <input {...control} {...bound("runner")} className="mono" />}
            </Field>
          )}
          <Field label="Seconds for a run" hint="A run that lasts longer has failed.">
            {(control) => (
              <input {...control} {...bound("timeout")} type="number" min={1} max={3600} />
            )}
          </Field>
          {runsScript(draft) && isSubmitted && draft.files.length > 1 && (
            <Field label="File to run">
              {(control) => (
                <select {...control} {...bound("script")}>
                  {draft.files.map((file) => (
                    <option key={file.key}>{file.path}</option>
                  ))}
                </select>
              )}
            </Field>
          )}
          {runsScript(draft) && (
            <>
              <Field label="Arguments" hint="One on each line.">
                {(control) => <textarea {...control} {...bound("args")} className="mono" />}
              </Field>
              <Field label="Standard input">
                {(control) => <textarea {...control} {...bound("stdin")} className="mono" />}
              </Field>
            </>
          )}
        </div>
        {check("dryRun", "Only suggest: write nothing until I apply it")}
        {runsScript(draft) &&
          !isSubmitted &&
          check("rerun", "Rerun even if that repeats an effect")}
      </details>
    </section>
  );
}
