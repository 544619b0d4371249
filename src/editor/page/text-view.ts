import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Span } from "../../model/index.ts";
import { decorate, decorations } from "./decorations.ts";
import { byId } from "./dom.ts";
import { below } from "./menu.ts";
import { onOneLine, type PickEvents, wholeWords } from "./pick.ts";

// Matches that touch are told apart by taking turns.
const MARK = Decoration.mark({ class: "match" });
const OTHER_MARK = Decoration.mark({ class: "match other" });

/** The source as a regex sees it. Only what is in view is drawn, so it may be large. */
export class TextView {
  readonly #view = new EditorView({ parent: byId("text") });

  /** With `events`, a click or Enter points at the line, or at the words that are selected. */
  show(doc: string, events?: PickEvents): void {
    const point = (click?: MouseEvent) => events !== undefined && this.#point(events, click);
    const extensions = [
      decorations,
      keymap.of([{ key: "Enter", run: () => point() }, ...standardKeymap]),
      EditorView.domEventHandlers({ click: (event) => point(event) }),
      keymap.of(searchKeymap),
      EditorState.readOnly.of(true),
      EditorState.lineSeparator.of("\n"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The source, as text", inputmode: "none" }),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  /** Highlights the matches, and scrolls to the first if none is in view. */
  mark(matches: Span[][]): void {
    const { length } = this.#view.state.doc;
    const ranges = matches.flatMap((spans, index) =>
      spans
        .filter(({ start, end }) => start < end && end <= length)
        .map(({ start, end }) => (index % 2 === 0 ? MARK : OTHER_MARK).range(start, end)),
    );
    const first = ranges.some(({ from }) => this.#isInView(from)) ? undefined : ranges[0];
    const scroll = first ? [EditorView.scrollIntoView(first.from, { y: "start", yMargin: 80 })] : [];
    this.#view.dispatch({ effects: [decorate.of(Decoration.set(ranges, true)), ...scroll] });
  }

  #point({ onPick, onSelect }: PickEvents, click?: MouseEvent): boolean {
    const { doc, selection } = this.#view.state;
    const { from, to } = selection.main;
    // A tap is heard before the cursor follows it.
    const head = (click && this.#view.posAtCoords(click)) ?? selection.main.head;
    const point = below(this.#view.coordsAtPos(head) ?? this.#view.dom.getBoundingClientRect());
    const selected = wholeWords(
      doc.sliceString(doc.lineAt(from).from, from),
      doc.sliceString(from, to),
      doc.sliceString(to, doc.lineAt(to).to),
    );
    const line = doc.lineAt(head);
    if (selected) onSelect(selected, point);
    else if (line.text.trim()) onPick({ at: Math.min(head, line.to - 1), words: onOneLine(line.text), point });
    return true;
  }

  #isInView(offset: number): boolean {
    const isDrawn = this.#view.visibleRanges.some(({ from, to }) => from <= offset && offset <= to);
    const place = isDrawn ? this.#view.coordsAtPos(offset) : null;
    if (!place) return false;
    const { top, bottom } = this.#view.dom.getBoundingClientRect();
    return top <= place.top && place.top < bottom;
  }
}
