import type { JobEvent, Schemas } from "../api/client";
import type { Mark } from "../code/Suspects";

export type Tried = Schemas["TriedEvent"];
export type Step = Tried | Schemas["NoticeEvent"] | Schemas["SearchedEvent"];

/** What a job's events add up to. */
export interface Story {
  steps: Step[];
  attempts: Tried[];
  sources: Map<string, string>;
  output: string;
  activity?: string;
  failure?: Schemas["FailedEvent"];
  suspects?: string[];
  tie?: Schemas["TiedEvent"];
  finish?: Schemas["FinishedEvent"];
}

export function storyOf(events: JobEvent[]): Story {
  const story: Story = { steps: [], attempts: [], sources: new Map(), output: "" };
  for (const each of events) {
    switch (each.event) {
      case "failed":
        story.failure = each;
        break;
      case "source":
        story.sources.set(each.path, each.text);
        break;
      case "output":
        story.output += each.text;
        break;
      case "working":
        story.activity = each.activity;
        break;
      case "downloading":
        story.activity = `downloading ${each.name}: ${mega(each.done)} of ${mega(each.total)} MB`;
        break;
      case "rerunning":
        story.activity = "running it again";
        story.output += story.output && "\n── after the repair ──\n";
        break;
      case "searched":
        story.suspects ??= each.suspects; // later ones count lines in a patched file
        story.steps.push(each);
        break;
      case "tried":
        story.attempts.push(each);
        story.steps.push(each);
        break;
      case "notice":
        story.steps.push(each);
        break;
      case "tied":
        story.tie = each;
        break;
      case "finished":
        story.finish = each;
    }
  }
  return story;
}

const mega = (bytes: number) => Math.round(bytes / 1e6);

export const valuesOf = (failure: Schemas["Failed"]) =>
  Object.entries(failure.values).map(([name, value]) => `${name} = ${value}`);

/** The lines to shade in each file: the search's suspects or else the callers, and the crash. */
export function marksOf({ failure, suspects }: Story): Map<string, Mark[]> {
  const [crash, ...callers] = failure?.stack?.toReversed() ?? [];
  const ranked = suspects ?? callers;
  const files = new Map<string, Mark[]>();
  for (const place of new Set(suspects ? [...ranked, crash] : [crash, ...ranked])) {
    const [, path, line] = /^(.*):(\d+)$/s.exec(place ?? "") ?? [];
    if (!path || !failure) continue;
    const mark: Mark = { line: Number(line), kind: "suspect", note: "" };
    if (place === suspects?.[0]) Object.assign(mark, { kind: "likeliest", note: "likeliest" });
    if (place === crash) {
      const error = failure.summary.replace(`${place}: `, "").replace(/ \(failing: .*/, "");
      Object.assign(mark, { kind: "crash", note: valuesOf(failure).join(", ") || error });
    }
    files.set(path, [...(files.get(path) ?? []), mark]);
  }
  return files;
}
