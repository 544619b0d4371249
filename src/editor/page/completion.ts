import { type AttrSpec, autoCloseTags, completeFromSchema, xmlLanguage } from "@codemirror/lang-xml";
import { LANGUAGE, type ValueType } from "../../definition/language.ts";
import { STANDARD_FIELDS } from "../../model/fields.ts";
import { SCHEDULES } from "./schedule.ts";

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

/** XML that completes the table's elements, attributes and values, each with its sentence. */
export const tableLanguage = [xmlLanguage, xmlLanguage.data.of({ autocomplete: complete }), autoCloseTags];
