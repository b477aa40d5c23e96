import {
  BadgeCheck,
  Ban,
  CircleCheck,
  CircleX,
  Clock,
  Hand,
  Lightbulb,
  LoaderCircle,
  TriangleAlert,
  Unplug,
  type LucideIcon,
} from "lucide-react";
import type { Summary } from "../api/client";

export type Tone = "good" | "doubt" | "bad" | "busy" | "plain";
type Outcome = NonNullable<Summary["verdict"]> | Exclude<Summary["status"], "finished">;
type Wording = [name: string, tone: Tone, icon: LucideIcon, meaning: string];

export const OUTCOMES: Record<Outcome, Wording> = {
  verified: ["Verified", "good", BadgeCheck, "The failing tests pass, and no other broke."],
  repaired: [
    "Repaired",
    "good",
    CircleCheck,
    "The same run now finishes and passed every guard. No tests confirm its results.",
  ],
  suggested: ["Suggested", "doubt", Lightbulb, "Reknit did not apply this. It is yours to judge."],
  unfixed: ["Not fixed", "bad", CircleX, "Nothing passed the trial, so the source is unchanged."],
  left: ["Not a code fault", "doubt", Hand, "The source is unchanged."],
  healthy: ["Nothing failed", "plain", CircleCheck, "It ran cleanly, so nothing was changed."],
  queued: ["Queued", "busy", Clock, "It starts as soon as a worker is free."],
  running: ["Running", "busy", LoaderCircle, ""],
  cancelled: ["Cancelled", "plain", Ban, "The job was stopped before it reached a verdict."],
  interrupted: ["Interrupted", "doubt", Unplug, "It reached no verdict, and can be run again."],
  failed: ["Could not run", "bad", TriangleAlert, "The job ended before it reached a verdict."],
};

export const outcomeOf = (job: Summary) => OUTCOMES[job.verdict ?? (job.status as Outcome)];

export const ORIGINS: Record<Summary["origin"], string> = {
  submitted: "submitted files",
  project: "workbench",
  elsewhere: "command line or library",
};

export const count = (number: number, noun: string) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** Only a plain word is capitalised: a file's name or an identifier must stay as it is. */
export const sentence = (text: string) =>
  text.replace(/^(?!assert)[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());

export const commandOf = (job: Summary) =>
  job.command.replace(/^--test (?:'([^']*)'|(\S*))$/, "$1$2");

export const proposerName = (proposer: string) =>
  ({ rule: "a rule", search: "the search" })[proposer] ?? proposer;
