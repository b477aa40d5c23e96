import { CircleAlert, Info, TriangleAlert, Unplug, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "./text";

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div className="loading" role="status" aria-label={`Loading ${what}`}>
      <div />
      <div />
      <div />
    </div>
  );
}

export function Unavailable({ error, retry }: { error: Error; retry: () => unknown }) {
  return (
    <div role="alert">
      <Empty icon={Unplug} title="This could not be loaded">
        <p>
          <Prose text={error.message} />
        </p>
        <button onClick={() => void retry()}>Try again</button>
      </Empty>
    </div>
  );
}

const ICONS = { bad: CircleAlert, doubt: TriangleAlert, plain: Info };

export function Callout(props: {
  tone: keyof typeof ICONS;
  title?: string;
  text: string;
  fix?: string | null;
}) {
  const Icon = ICONS[props.tone];
  return (
    <div className={`callout ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon />
      <p>
        {props.title && <strong>{props.title} </strong>}
        <Prose text={props.text} />
        {props.fix && (
          <>
            <br />
            <strong>To fix it: </strong>
            <Prose text={props.fix} />
          </>
        )}
      </p>
    </div>
  );
}
