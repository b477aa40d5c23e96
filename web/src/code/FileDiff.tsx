import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "react";
import type { Schemas } from "../api/client";
import { about, readOnly } from "./setup";

export type Layout = "split" | "unified";

const collapseUnchanged = { margin: 4, minSize: 6 };

export function FileDiff({ file, layout }: { file: Schemas["ChangedFile"]; layout: Layout }) {
  const holder = useRef<HTMLDivElement>(null);
  const { path } = file;
  // An editor would show the last line's end as one more line.
  const [before, after] = [file.before, file.after].map((text) => text.replace(/\r?\n$/, "")) as [
    string,
    string,
  ];

  useEffect(() => {
    const parent = holder.current!;
    const side = (doc: string, label: string) => ({
      doc,
      extensions: [readOnly, about(path, `${path}, ${label}`)],
    });
    const whole = side(after, "with its changes");
    const changes = unifiedMergeView({ original: before, mergeControls: false, collapseUnchanged });
    const view =
      layout === "split"
        ? new MergeView({
            parent,
            a: side(before, "before"),
            b: side(after, "after"),
            collapseUnchanged,
          })
        : new EditorView({ parent, doc: after, extensions: [whole.extensions, changes] });
    return () => view.destroy();
  }, [path, before, after, layout]);

  return <div className={`code ${layout}`} ref={holder} />;
}
