import { isolateHistory, undo, undoDepth } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { type EditorState, Prec, type Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import type { Opened } from "../files/protocol.ts";
import { changesBetween } from "../files/three-way.ts";
import type { Change, Trial } from "../protocol.ts";
import { tableLanguage } from "./completion.ts";
import { colours, decorate, decorations } from "./decorations.ts";
import { button, byId, fill } from "./dom.ts";
import { hangingIndent } from "./hanging-indent.ts";
import { ScheduleMenu } from "./schedule.ts";
import { talliesOf } from "./tallies.ts";
import { typeOver } from "./type-over.ts";

const SCHEMA_LINK = /\s+xmlns:xsi="[^"]*"\s+xsi:noNamespaceSchemaLocation="[^"]*"/;

function schemaLinkIn({ doc }: EditorState) {
  const found = SCHEMA_LINK.exec(doc.sliceString(0, 2000));
  return found
    ? Decoration.set(Decoration.replace({}).range(found.index, found.index + found[0].length))
    : Decoration.none;
}

/** It is for other editors, and stays in the file. */
const hiddenSchema = [
  EditorView.decorations.compute(["doc"], schemaLinkIn),
  EditorView.atomicRanges.of(({ state }) => schemaLinkIn(state)),
];

export class XmlPane {
  readonly #view: EditorView;
  readonly #schedule = new ScheduleMenu(this);
  #tried: { trial: Trial; doc: Text } | undefined;
  /** Called once a trial is shown. */
  onTrial = () => {};

  constructor({ text, cursor }: Opened, events: { onEdit(): void; onMove(): void }) {
    const undoButton = Object.assign(byId<"button">("undo"), { disabled: true, onclick: () => undo(this.#view) });
    this.#view = new EditorView({
      parent: byId("xml"),
      doc: text,
      selection: { anchor: cursor },
      scrollTo: EditorView.scrollIntoView(cursor, { y: "center" }),
      extensions: [
        basicSetup,
        tableLanguage,
        typeOver,
        indentUnit.of(indentOf(text)),
        colours,
        decorations,
        hiddenSchema,
        EditorView.lineWrapping,
        hangingIndent,
        EditorView.contentAttributes.of({ "aria-label": "The table's XML" }),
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

  /** It is replaced at each edit, so an answer is current while this is the very one that it was asked for. */
  get doc(): Text {
    return this.#view.state.doc;
  }

  /** The last trial, if it is of the text as it is now. */
  get trial(): Trial | undefined {
    return this.#tried?.doc === this.doc ? this.#tried.trial : undefined;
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

  show(trial: Trial): void {
    const { mistakes, result, feed } = trial;
    const { doc } = this;
    this.#tried = { trial, doc };
    this.#schedule.show(feed);
    this.onTrial();
    const diagnostics = mistakes.map(({ at, message }) => {
      const word = /^(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*')|<?\/?[\w:-]+|.)/.exec(doc.sliceString(at, doc.lineAt(at).to));
      return { from: at, to: at + (word?.[0].length ?? 0), severity: "error" as const, message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics), {
      effects: decorate.of(result ? talliesOf(result, doc) : Decoration.none),
    });
    fill(
      byId("mistakes"),
      ...mistakes
        .slice(0, 20)
        .map(({ at, message }) =>
          button(`Line ${doc.lineAt(at).number}: ${message}`, () => this.moveTo(at), "problem"),
        ),
    );
  }
}

/** The file's own step of indentation, as its first indented tag has it. */
function indentOf(text: string): string {
  return /^(\t| +)\t*</m.exec(text)?.[1] ?? "  ";
}
