import { type AttrSpec, autoCloseTags, completeFromSchema, xmlLanguage } from "@codemirror/lang-xml";
import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { LANGUAGE, type ValueType } from "../../definition/language.ts";
import { STANDARD_FIELDS } from "../../model/fields.ts";
import { SCHEDULES } from "./settings.ts";

const USUAL_VALUES: Partial<Record<ValueType & string, AttrSpec["values"]>> = {
  name: STANDARD_FIELDS,
  cron: [...SCHEDULES].map(([label, detail], index) => ({ label, detail, boost: -index })),
};

const fromSchema = completeFromSchema(
  Object.entries(LANGUAGE).map(([name, { doc, children, attributes }]) => ({
    name,
    children,
    top: name === "feeds",
    completion: { info: doc },
    attributes: Object.entries(attributes).map(([name, { doc, type, required }]) => ({
      name,
      values: typeof type === "string" ? USUAL_VALUES[type] : type,
      completion: { info: doc, boost: required ? 1 : 0 },
    })),
  })),
  [],
);

/** The library matches values with their quotes, and an empty pair of quotes resembles none of them. */
const complete: typeof fromSchema = async (context) => {
  const { state, pos } = context;
  const result = await fromSchema(context);
  const quote = result && /^["']/.exec(state.sliceDoc(result.from, pos))?.[0];
  if (!result || !quote) return result;
  const closing = state.sliceDoc(pos, state.doc.lineAt(pos).to).includes(quote) ? "" : quote;
  const options = result.options.map((option) => {
    const label = option.label.slice(1, -1);
    return { ...option, label, apply: label + closing };
  });
  return { from: result.from + 1, options, validFor: /^[\w-]*$/ };
};

/** An end tag is written along with its start tag. Whoever types it too gets it only once. */
const typeOver = EditorView.inputHandler.of((view, from, to, text, insertion) => {
  if (view.composing || from !== to) return false;
  const [before, after] = [view.state.sliceDoc(0, from) + text, view.state.sliceDoc(from)];
  // The library would write the rest of the tag, which the user is about to type.
  if (before.endsWith("</")) {
    view.dispatch(insertion());
    return true;
  }
  const name = /<\/([\w-]+)>$/.exec(before.slice(-50))?.[1];
  const twin = name && new RegExp(`^\\s*</${name}>`).exec(after)?.[0];
  const count = (tag: string) => (before + after).split(new RegExp(tag)).length;
  if (!twin || count(`</${name}>`) <= count(`<${name}(?:\\s+[\\w-]+=(?:"[^"]*"|'[^']*'))*\\s*>`)) return false;
  view.dispatch({ changes: { from, to: from + twin.length, insert: text }, selection: { anchor: before.length } });
  return true;
});

/** XML that completes the language's elements, attributes and values, each with its sentence, and end tags. */
export const language = [
  xmlLanguage,
  xmlLanguage.data.of({ autocomplete: complete }),
  autoCloseTags,
  Prec.high(typeOver),
];
