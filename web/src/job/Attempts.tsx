import { Check, CornerDownRight, Minus, X } from "lucide-react";
import type { Schemas } from "../api/client";
import { TextDiff } from "../code/TextDiff";
import { Badge } from "../ui/controls";
import { Callout } from "../ui/states";
import { Prose } from "../ui/text";
import { count, proposerName, sentence, type Tone } from "../ui/words";
import { valuesOf, type Story, type Tried } from "./story";

const RESULTS: Record<string, [string, Tone]> = {
  passed: ["Passed", "good"],
  advanced: ["Got further", "doubt"],
  unproved: ["Not proved", "doubt"],
  rejected: ["Rejected", "bad"],
};
const OPEN_ATTEMPTS = 6;
const OPEN_TESTS = 8;

export function Attempts({ story, isLive }: { story: Story; isLive: boolean }) {
  if (!story.steps.length && !isLive) return null;
  return (
    <section className="stack close" aria-label="Attempts">
      <h2>Attempts</h2>
      <ol className="thread">
        {story.steps.map((step, index) => (
          <li key={index} className={step.event === "tried" ? RESULTS[step.result]?.[1] : "plain"}>
            {step.event === "tried" ? (
              <Attempt tried={step} number={story.attempts.indexOf(step) + 1} />
            ) : step.event === "notice" ? (
              <Callout tone="doubt" text={sentence(step.message)} />
            ) : (
              <p className="aside">
                The search screened {count(step.candidates, "small edit")} in{" "}
                {step.seconds.toFixed(1)} s.
              </p>
            )}
          </li>
        ))}
        {isLive && (
          <li className="busy">
            <p className="aside">{sentence(story.activity ?? "Starting")}…</p>
          </li>
        )}
      </ol>
    </section>
  );
}

function Attempt({ tried, number }: { tried: Tried; number: number }) {
  const [result, tone] = RESULTS[tried.result] ?? [tried.result, "plain"];
  const isRejected = tried.result === "rejected";
  const values = tried.failure ? valuesOf(tried.failure) : [];
  return (
    <details className="card attempt" open={!isRejected || number <= OPEN_ATTEMPTS}>
      <summary>
        <strong>Attempt {number}</strong>
        <small>from {proposerName(tried.change.proposer)}</small>
        <Badge tone={tone}>{result}</Badge>
      </summary>
      {tried.told && (
        <p className="told">
          <CornerDownRight />
          <span>
            The model was told why an earlier attempt failed: <Prose text={tried.told} />
          </span>
        </p>
      )}
      <p>
        <Prose text={sentence(tried.change.reason)} />
      </p>
      <TextDiff diff={tried.diff} />
      {tried.tests.length > 0 && <Tests tests={tried.tests} />}
      <div className={`judgement ${tone}`}>
        <strong>{isRejected ? "Why it was rejected" : "What the trial showed"}</strong>
        <p>
          <Prose text={sentence(tried.note)} />
        </p>
        {tried.failure && !tried.note.includes(tried.failure.summary) && (
          <p>{tried.failure.summary}</p>
        )}
        {values.length > 0 && <code>{values.join(", ")}</code>}
      </div>
    </details>
  );
}

function Tests({ tests }: { tests: Schemas["TestOutcome"][] }) {
  const table = (rows: typeof tests) => (
    <table className="tests">
      <thead>
        <tr>
          <th>Test</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, before, after }) => (
          <tr key={name}>
            <td title={name}>{name.replace(/^[^[]*?::/, "")}</td>
            <Outcome outcome={before} />
            <Outcome outcome={after} />
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <>
      {table(tests.slice(0, OPEN_TESTS))}
      {tests.length > OPEN_TESTS && (
        <details className="more-tests">
          <summary>More tests</summary>
          {table(tests.slice(OPEN_TESTS))}
        </details>
      )}
    </>
  );
}

function Outcome({ outcome }: { outcome: string | null }) {
  const [Icon, tone] =
    outcome === "passed" ? [Check, "good"] : outcome === "failed" ? [X, "bad"] : [Minus, "plain"];
  return (
    <td className={tone}>
      <Icon /> {outcome ?? "not run"}
    </td>
  );
}
