import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { go } from "@codemirror/legacy-modes/mode/go";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const LANGUAGES: [RegExp, () => Extension][] = [
  [/\.py$/i, python],
  [/\.[cm]?js$/i, javascript],
  [/\.[cm]?ts$/i, () => javascript({ typescript: true })],
  [/\.(ba)?sh$/i, () => StreamLanguage.define(shell)],
  [/\.rb$/i, () => StreamLanguage.define(ruby)],
  [/\.go$/i, () => StreamLanguage.define(go)],
];

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";

/** What every view of code has. The colours are in styles/code.css. */
export const common = [
  EditorView.cspNonce.of(nonce),
  lineNumbers(),
  highlightSpecialChars(),
  syntaxHighlighting(classHighlighter),
];

export const about = (path: string, label: string): Extension => [
  LANGUAGES.find(([suffix]) => suffix.test(path))?.[1]() ?? [],
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

export const readOnly = [
  common,
  EditorState.readOnly.of(true),
  EditorView.editable.of(false),
  EditorView.lineWrapping,
];
