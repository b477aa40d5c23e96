import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef } from "react";
import { about, common } from "./setup";

const file = new Compartment();

interface Props {
  path: string;
  label: string;
  hint: string;
  /** Read once: give the editor a new key for another file. */
  text: string;
  onChange: (text: string) => void;
}

export function Editor({ path, label, hint, text, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);

  const create = useEffectEvent(() => {
    const ending = text.includes("\r\n") ? "\r\n" : "\n";
    return new EditorView({
      parent: parent.current!,
      doc: text,
      extensions: [
        common,
        file.of([]),
        history(),
        bracketMatching(),
        indentOnInput(),
        indentUnit.of(/^\t/m.test(text) ? "\t" : "    "),
        placeholder(hint),
        // Ctrl-Enter starts the repair, and dropped files are the panel's to take.
        keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap]),
        EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.sliceString(0, undefined, ending));
        }),
      ],
    });
  });

  useEffect(() => {
    const editor = (view.current = create());
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    view.current?.dispatch({ effects: file.reconfigure(about(path, label)) });
  }, [path, label]);

  return <div className="code editor" ref={parent} />;
}
