import type { Schemas } from "../api/client";

type Submitted = Schemas["File"];

export interface DraftFile extends Submitted {
  key: string;
  /** It still has the name that the form gave it. */
  isUnnamed?: boolean;
}

/** The form's state. It outlasts a reload, and a visit to another view. */
export interface Draft {
  mode: "files" | "project";
  kind: "test" | "script";
  files: DraftFile[];
  tests: DraftFile[];
  runner: string;
  test: string;
  script: string;
  args: string;
  stdin: string;
  bug: string;
  models: string;
  attempts: string;
  timeout: string;
  dryRun: boolean;
  rerun: boolean;
}

const KEY = "reknit-draft";
const IMPORTS = /^(?:from (\w+) import (\([^)]*|.*)|import (\w+)$)/gm;

export const newFile = (path: string, text = "", encoding?: Submitted["encoding"]): DraftFile => ({
  key: crypto.randomUUID(),
  path,
  text,
  encoding,
});

export function draftOf(request: Schemas["NewJob"]): Draft {
  const isSubmitted = !!request.files?.length || !(request.script ?? request.test);
  const listed = (files: Submitted[] | undefined, name: string) =>
    files?.length
      ? files.map(({ path, text, encoding }) => newFile(path, text, encoding))
      : [{ ...newFile(name), isUnnamed: true }];
  return {
    mode: isSubmitted ? "files" : "project",
    kind: request.script ? "script" : "test",
    files: listed(request.files, "main.py"),
    tests: listed(request.tests, "test_main.py"),
    runner: (isSubmitted && request.test) || "",
    test: (!isSubmitted && request.test) || "",
    script: request.script ?? "",
    args: request.args?.join("\n") ?? "",
    stdin: request.stdin ?? "",
    bug: request.bug ?? "",
    models: request.models ? request.models.join(", ") || "none" : "",
    attempts: String(request.attempts ?? 3),
    timeout: String(request.timeout ?? ""),
    dryRun: !!request.dry_run,
    rerun: !!request.rerun,
  };
}

/** Pasted source has no name of its own, so it takes the one by which the tests import it. */
export function named(draft: Draft): Draft {
  const [source, ...others] = draft.files;
  if (!source?.isUnnamed || others.length) return draft;
  const tests = draft.tests.map((file) => file.text).join("\n");
  const defined = [...source.text.matchAll(/^(?:def|class) (\w+)/gm)].map(([, name]) => name!);
  for (const [, from, names, whole] of tests.matchAll(IMPORTS)) {
    const isUsed = (name: string) =>
      from
        ? names === "*" || names!.split(/\W+/).includes(name)
        : tests.includes(`${whole}.${name}(`);
    if (defined.some(isUsed))
      return { ...draft, files: [{ ...source, path: `${from ?? whole}.py` }] };
  }
  return draft;
}

export const modelsOf = (draft: Draft) =>
  draft.models
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);

const hasText = (file: DraftFile) => !!file.text.trim();

export const runsScript = (draft: Draft) =>
  draft.mode === "project"
    ? draft.kind === "script"
    : !draft.tests.some(hasText) && !draft.runner.trim();

/** Throws if the form is not filled in. */
export function requestOf(draft: Draft): Schemas["NewJob"] {
  const models = modelsOf(draft);
  const request: Schemas["NewJob"] = {
    bug: draft.bug,
    models: models.length ? models.filter((name) => name !== "none") : null,
    attempts: Number(draft.attempts),
    timeout: Number(draft.timeout) || null,
    dry_run: draft.dryRun,
    rerun: draft.rerun,
    ...(runsScript(draft) && { args: draft.args.split("\n").filter(Boolean), stdin: draft.stdin }),
  };
  if (draft.mode === "project") return { ...request, [draft.kind]: draft[draft.kind].trim() };
  if (!draft.files.some(hasText)) throw new Error("Paste or drop the source to repair first.");
  const plain = ({ path, text, encoding }: DraftFile) => ({ path: path.trim(), text, encoding });
  const script = runsScript(draft) && draft.files.find((file) => file.path === draft.script);
  return {
    ...request,
    // An empty file may be needed, as `__init__.py` is. It is never the one to run.
    files: draft.files.toSorted((a, b) => Number(hasText(b)) - Number(hasText(a))).map(plain),
    tests: draft.tests.filter(hasText).map(plain),
    test: draft.runner.trim() || null,
    script: script ? script.path.trim() : null,
  };
}

export function savedDraft(): Draft {
  return { ...draftOf({}), ...(JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Partial<Draft>) };
}

export function saveDraft(draft: Draft) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem(KEY); // too large to keep, and an older one would mislead
  }
}
