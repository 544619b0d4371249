/** Whoever types an end tag that the editor has written for them gets it once. */
import { Prec, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** Where the end tags begin that were written ahead of the cursor, and not typed over yet. */
const written = StateField.define<number[]>({
  create: () => [],
  update(starts, transaction) {
    const kept = starts.map((start) => transaction.changes.mapPos(start, 1));
    const { doc } = transaction.state;
    const open = kept.filter((start) => doc.sliceString(start, start + 2) === "</");
    const tag = completed(transaction);
    if (tag?.text.startsWith("</")) return [...open, tag.from];
    const passed = transaction.effects.find((effect) => effect.is(pass))?.value;
    return passed && passed.typed === passed.tag.length ? open.filter((start) => start !== passed.from) : open;
  },
});

/** The end tag just before the cursor, of which the user has typed the first `typed` characters. */
interface Passing {
  from: number;
  tag: string;
  typed: number;
}

const pass = StateEffect.define<Passing>();

const passing = StateField.define<Passing | undefined>({
  create: () => undefined,
  update(value, transaction) {
    for (const effect of transaction.effects) if (effect.is(pass)) return effect.value;
    // After "</", the library writes the rest of a tag that is missing.
    const rest = completed(transaction);
    if (rest && transaction.state.sliceDoc(rest.from - 2, rest.from) === "</")
      return { from: rest.from - 2, tag: `</${rest.text}`, typed: 2 };
    return transaction.docChanged || transaction.selection ? undefined : value;
  },
});

function completed(transaction: Transaction): { from: number; text: string } | undefined {
  let found: { from: number; text: string } | undefined;
  if (transaction.isUserEvent("input.complete"))
    transaction.changes.iterChanges((_from, _to, from, _end, inserted) => {
      if (/^(?:<\/)?[\w:-]+>$/.test(String(inserted))) found = { from, text: String(inserted) };
    });
  return found;
}

/** "</" takes the cursor past the tag. */
function begin(view: EditorView, at: number): boolean {
  const { state } = view;
  const [, space = "", tag] = /^<(\s*)(<\/[\w:-]+>)/.exec(state.sliceDoc(at - 1, at + 200)) ?? [];
  if (!tag || !state.field(written).includes(at + space.length)) return false;
  view.dispatch({
    changes: { from: at - 1, to: at + space.length },
    selection: { anchor: at - 1 + tag.length },
    effects: pass.of({ from: at - 1, tag, typed: 2 }),
    userEvent: "input",
  });
  return true;
}

/** The rest of the tag is swallowed. Another name, as in a pattern, goes before the tag after all. */
function goOn(view: EditorView, { from, tag, typed }: Passing, text: string): boolean {
  if (tag.startsWith(text, typed)) view.dispatch({ effects: pass.of({ from, tag, typed: typed + text.length }) });
  else if (typed < tag.length && (typed > 2 || /^\w/.test(text))) {
    const insert = tag.slice(0, typed) + text;
    view.dispatch({ changes: { from, insert }, selection: { anchor: from + insert.length }, userEvent: "input.type" });
  } else return false;
  return true;
}

const onInput = EditorView.inputHandler.of((view, from, to, text) => {
  if (view.composing || from !== to) return false;
  const current = view.state.field(passing);
  return (current !== undefined && goOn(view, current, text)) || (text === "/" && from > 0 && begin(view, from));
});

export const typeOver = [written, passing, Prec.high(onInput)];
