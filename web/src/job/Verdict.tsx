import { isOpen, type Job } from "../api/client";
import { Prose } from "../ui/text";
import { count, outcomeOf, sentence } from "../ui/words";
import type { Story } from "./story";

// The page has buttons for these.
const COMMANDS = /; to (undo|take it): reknit .*$/;
const SEALED =
  "Submitted code has only the submitted files, Reknit's own Python and no network. " +
  "For your own data and packages, run it under “This project”.";

export function Verdict({ job, story }: { job: Job; story: Story }) {
  const [name, tone, Icon, meaning] = outcomeOf(job);
  const { finish, activity, attempts } = story;
  const isRunning = job.status === "running";
  const evidence = isOpen(job) ? [] : [job.message.replace(COMMANDS, "")];
  if (job.verdict === "verified" || job.verdict === "repaired") {
    evidence.push(job.repairs[0]?.proof ?? "");
  }
  if (job.verdict === "left" && job.origin === "submitted") evidence.push(SEALED);
  const spent = [
    attempts.length > 0 && count(attempts.length, "attempt"),
    finish && finish.seconds >= 0.1 && `${finish.seconds.toFixed(1)} s`,
    !!finish?.tokens && count(finish.tokens, "token"),
    finish?.cost === null ? "cost unknown" : !!finish?.cost && `$${finish.cost.toFixed(4)}`,
  ];

  return (
    <section className={`verdict ${tone}`} aria-label="Verdict">
      <Icon className={isRunning ? "spin" : undefined} />
      <div>
        <h2 aria-live="polite">{name}</h2>
        <p>{isRunning ? `${sentence(activity ?? "Starting")}…` : meaning}</p>
        <ul>
          {evidence.filter(Boolean).map((text) => (
            <li key={text}>
              <Prose text={sentence(text)} />
            </li>
          ))}
        </ul>
      </div>
      <small>{spent.filter(Boolean).join(" · ")}</small>
    </section>
  );
}
