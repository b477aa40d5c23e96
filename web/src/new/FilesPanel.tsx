import { Plus, Upload, X } from "lucide-react";
import { useRef, useState, type DragEvent } from "react";
import { useHealth } from "../api/client";
import { Editor } from "../code/Editor";
import { Callout } from "../ui/states";
import { newFile, type DraftFile } from "./draft";

interface Props {
  title: string;
  hint: string;
  files: DraftFile[];
  onChange: (files: DraftFile[]) => void;
}

export function FilesPanel({ title, hint, files, onChange }: Props) {
  const [chosen, setChosen] = useState<string>();
  const [isOver, setOver] = useState(false);
  const [problem, setProblem] = useState<string>();
  const picker = useRef<HTMLInputElement>(null);
  const limit = useHealth().data?.limits.request_bytes ?? Infinity;
  const open = files.find((file) => file.key === chosen) ?? files[0]!;
  const noun = title.toLowerCase();

  const edit = (change: Partial<DraftFile>) =>
    onChange(files.map((file) => (file === open ? { ...file, ...change } : file)));

  function add(kept: DraftFile[], added: DraftFile[]) {
    onChange([...kept, ...added]);
    setChosen(added[0]?.key);
  }

  async function take(given: File[]) {
    try {
      const added = await Promise.all(given.map((file) => read(file, limit)));
      const isKept = (file: DraftFile) =>
        (file.text || files.length > 1) && !added.some(({ path }) => path === file.path);
      if (added.length) add(files.filter(isKept), added);
      setProblem(undefined);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  function dragged(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") void take([...event.dataTransfer.files]);
  }

  return (
    <section
      className={`card files ${isOver ? "over" : ""}`}
      aria-label={title}
      onDragOver={dragged}
      onDragLeave={dragged}
      onDrop={dragged}
    >
      <header>
        <h2>{title}</h2>
        <button type="button" className="quiet" onClick={() => picker.current?.click()}>
          <Upload /> Open files
        </button>
        <button
          type="button"
          className="quiet"
          onClick={() => add(files, [newFile(open.path.replace(/\d*(\.\w+)?$/, nextName(files)))])}
        >
          <Plus /> New file
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            void take([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </header>
      <div className="tabs">
        {files.map((file) =>
          file === open ? (
            <span className="tab open" key={file.key}>
              <input
                aria-label={`Name of this ${noun} file`}
                title="Rename"
                value={file.path}
                size={Math.max(file.path.length, 4)}
                required
                autoFocus={file.key === chosen}
                spellCheck={false}
                // Enter ends the renaming. It is not meant to start the repair.
                onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
                onChange={(event) => edit({ path: event.target.value, isUnnamed: false })}
              />
              {files.length > 1 && (
                <button
                  type="button"
                  className="icon"
                  aria-label={`Remove ${file.path}`}
                  onClick={() => onChange(files.filter((other) => other !== file))}
                >
                  <X />
                </button>
              )}
            </span>
          ) : (
            <button
              type="button"
              className="tab"
              key={file.key}
              onClick={() => setChosen(file.key)}
            >
              {file.path || "unnamed"}
            </button>
          ),
        )}
      </div>
      {problem && <Callout tone="bad" text={problem} />}
      <Editor
        key={open.key}
        path={open.path}
        label={`${title} code`}
        hint={hint}
        text={open.text}
        onChange={(text) => edit({ text })}
      />
    </section>
  );
}

const nextName = (files: DraftFile[]) => `${files.length + 1}$1`;

async function read(file: File, limit: number): Promise<DraftFile> {
  if (file.size > limit) throw new Error(`${file.name} is over the limit of ${limit >> 20} MB.`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Give files, not a folder.`);
  });
  const bytes = new Uint8Array(buffer);
  if (bytes.includes(0)) throw new Error(`${file.name} is not a text file.`);
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return newFile(file.name, decoder.decode(bytes));
  } catch {
    // Each byte as one character, so that the server gets the file as it is, and its patch fits.
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return newFile(file.name, text, "latin-1");
  }
}
