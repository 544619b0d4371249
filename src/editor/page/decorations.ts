/** How CodeMirror shows the XML and the source's text. */
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { countColumn, type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Matches, Result } from "../protocol.ts";
import { counted } from "./dom.ts";

export const decorate = StateEffect.define<DecorationSet>();

/** Holds what was last given to `decorate`, moved along with edits. */
export const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (set, { changes, effects }) => effects.find((effect) => effect.is(decorate))?.value ?? set.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** As classes, so that the style sheet has the colours for light and dark. */
export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.tagName, class: "xml-tag" },
    { tag: tags.attributeName, class: "xml-name" },
    { tag: [tags.attributeValue, tags.string, tags.character], class: "xml-value" },
    { tag: [tags.comment, tags.angleBracket, tags.processingInstruction, tags.operator], class: "xml-faint" },
  ]),
);

const SCHEMA_LINK = /\s+xmlns:xsi="[^"]*"\s+xsi:noNamespaceSchemaLocation="[^"]*"/;

function schemaLinkIn({ doc }: EditorState): DecorationSet {
  const found = SCHEMA_LINK.exec(doc.sliceString(0, 2000));
  return Decoration.set(found ? Decoration.replace({}).range(found.index, found.index + found[0].length) : []);
}

/** The link to the XSD is for other editors. It stays in the file, out of sight. */
export const hiddenSchema = [
  EditorView.decorations.compute(["doc"], schemaLinkIn),
  EditorView.atomicRanges.of(({ state }) => schemaLinkIn(state)),
];

function indentsOf({ state, viewportLineBlocks }: EditorView) {
  return Decoration.set(
    viewportLineBlocks.map(({ from }) => {
      const indent = /^[ \t]*/.exec(state.doc.lineAt(from).text)?.[0] ?? "";
      const width = countColumn(indent, state.tabSize) + 4;
      // 6px is CodeMirror's own padding.
      const style = `padding-left: calc(6px + ${width}ch); text-indent: -${width}ch`;
      return Decoration.line({ attributes: { style } }).range(from);
    }),
  );
}

/** A line that wraps goes on under its own start, so that the nesting stays plain in a narrow pane. */
export const hangingIndent = ViewPlugin.define(
  (view) => ({
    indents: indentsOf(view),
    update({ view, docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.indents = indentsOf(view);
    },
  }),
  { decorations: ({ indents }) => indents },
);

/** At the end of each line of the XML: how often its patterns matched, and how many items its rules dropped. */
export function talliesOf({ patterns, drops }: Result, doc: Text): DecorationSet {
  const tallies = patterns.flatMap((pattern) => {
    const { element, runs, count } = pattern;
    if (!element || runs === 0) return [];
    return { line: doc.lineAt(element.start).number, text: tallyText(pattern), isMiss: count === 0 };
  });
  for (const { line, count } of drops) tallies.push({ line, text: `drops ${count}`, isMiss: false });
  const marks = [...new Set(tallies.map(({ line }) => line))].map((line) => {
    const here = tallies.filter((tally) => tally.line === line);
    const attributes = { "data-tally": here.map(({ text }) => text).join(" · ") };
    const mark = Decoration.line({ attributes, class: here.some(({ isMiss }) => isMiss) ? "miss" : "" });
    return mark.range(doc.line(line).from);
  });
  return Decoration.set(marks, true);
}

function tallyText({ kind, count, runs, misses }: Matches): string {
  if (count === 0) return "no match";
  return kind === "field" && runs > 1 ? `${runs - misses} of ${runs}` : counted(count, "match", "matches");
}
