import { isolateHistory, undo, undoDepth } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Prec, type Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { changesBetween } from "../files/three-way.ts";
import type { Change, Opened, Trial } from "../protocol.ts";
import { language } from "./completion.ts";
import { colours, decorate, decorations, hangingIndent, hiddenSchema, talliesOf } from "./decorations.ts";
import { button, byId, fill } from "./dom.ts";

export class XmlPane {
  readonly #view: EditorView;

  constructor({ text, cursor }: Opened, events: { onEdit(): void; onMove(): void }) {
    fold(localStorage.getItem("folded") === "true");
    byId("fold").onclick = () => {
      fold(!isFolded());
      events.onMove();
    };
    const undoButton = Object.assign(byId<"button">("undo"), { disabled: true, onclick: () => undo(this.#view) });
    this.#view = new EditorView({
      parent: byId("xml"),
      doc: text,
      selection: { anchor: cursor },
      scrollTo: EditorView.scrollIntoView(cursor, { y: "center" }),
      extensions: [
        basicSetup,
        language,
        // The file's own step of indentation, as its first indented tag has it.
        indentUnit.of(/^(\t| +)\t*</m.exec(text)?.[1] ?? "  "),
        colours,
        decorations,
        hiddenSchema,
        EditorView.lineWrapping,
        hangingIndent,
        EditorView.contentAttributes.of({ "aria-label": "The file's XML" }),
        // This key fetches the source, wherever the focus is.
        Prec.high(keymap.of([{ key: "Mod-Enter", run: () => true }])),
        EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
          undoButton.disabled = undoDepth(state) === 0;
          if (docChanged) events.onEdit();
          else if (selectionSet) events.onMove();
        }),
      ],
    });
  }

  /** Each edit replaces it, so comparing it by identity tells whether an answer is still current. */
  get doc(): Text {
    return this.#view.state.doc;
  }

  get cursor(): number {
    return this.#view.state.selection.main.head;
  }

  moveTo(offset: number, focus = true): void {
    const anchor = Math.min(offset, this.doc.length);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    if (focus) this.#view.focus();
  }

  moveToLine(line: number): void {
    fold(false);
    this.moveTo(this.doc.line(Math.min(line, this.doc.lines)).from);
  }

  /** Makes the changes as one step to undo, and leaves the cursor in the last tag that they write. */
  apply(list: Change[]): void {
    const changes = this.#view.state.changes(list);
    let anchor = changes.mapPos(this.cursor);
    changes.iterChanges((_from, _to, from, _end, inserted) => {
      if (inserted.length > 0) anchor = from + Math.max(1, inserted.toString().search(/ (?:css|render)=/));
    });
    this.#view.dispatch({
      changes,
      selection: { anchor },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  /** Becomes the text, by changes that were made elsewhere. Undo leaves those alone. */
  takeIn(text: string): void {
    const changes = changesBetween(String(this.doc), text);
    if (changes.length > 0) this.#view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  toDoc(text: string): Text {
    return this.#view.state.toText(text);
  }

  show({ mistakes, result }: Trial): void {
    const { doc } = this;
    const diagnostics = mistakes.map(({ at, message }) => {
      const word = /^(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*')|<?\/?[\w:-]+|.)/.exec(doc.sliceString(at, doc.lineAt(at).to));
      return { from: at, to: at + (word?.[0].length ?? 0), severity: "error" as const, message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics), {
      effects: decorate.of(result ? talliesOf(result, doc) : Decoration.none),
    });
    const buttons = mistakes
      .slice(0, 20)
      .map(({ at, message }) => button(`Line ${doc.lineAt(at).number}: ${message}`, () => this.moveTo(at), "problem"));
    fill(byId("mistakes"), ...buttons);
  }
}

export const isFolded = () => byId("bench").classList.contains("folded");

/** The pane stays as it was left, for as long as the editor runs. */
function fold(folds: boolean): void {
  byId("bench").classList.toggle("folded", folds);
  fill(byId("fold"), folds ? "Show XML" : "Hide XML");
  localStorage.setItem("folded", String(folds));
}
