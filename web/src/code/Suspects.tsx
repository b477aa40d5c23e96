import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { useEffect, useRef } from "react";
import { about, readOnly } from "./setup";

export interface Mark {
  line: number;
  kind: "crash" | "likeliest" | "suspect";
  note: string;
}

class Note extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), {
      className: "line-note",
      textContent: this.text,
    });
  }
}

// The editor's own way to scroll would move the whole page too.
const scrollsAlone = EditorView.scrollHandler.of((view, { head }) => {
  view.scrollDOM.scrollTop = view.lineBlockAt(head).top - view.scrollDOM.clientHeight / 2;
  return true;
});

/** A file with some lines shaded, scrolled to the first of them. */
export function Suspects({ path, text, marks }: { path: string; text: string; marks: Mark[] }) {
  const parent = useRef<HTMLDivElement>(null);
  const wanted = JSON.stringify(marks); // so that other events do not build the view again

  useEffect(() => {
    const { doc } = EditorState.create({ doc: text.replace(/\n$/, "") });
    const shown = (JSON.parse(wanted) as Mark[]).filter(({ line }) => line && line <= doc.lines);
    const decorations = shown.flatMap(({ line, kind, note }) => [
      Decoration.line({ class: `line-${kind}` }).range(doc.line(line).from),
      ...(note
        ? [Decoration.widget({ widget: new Note(note), side: 1 }).range(doc.line(line).to)]
        : []),
    ]);
    const view = new EditorView({
      parent: parent.current!,
      doc,
      scrollTo: EditorView.scrollIntoView(doc.line(shown[0]?.line ?? 1).from, { y: "center" }),
      extensions: [
        readOnly,
        scrollsAlone,
        about(path, `${path}, with the suspect lines shaded`),
        EditorView.decorations.of(Decoration.set(decorations, true)),
      ],
    });
    return () => view.destroy();
  }, [path, text, wanted]);

  return <div className="code suspects" ref={parent} />;
}
