import { names } from "../html/tree.ts";
import type { Fragment } from "../patterns/fragment.ts";
import { jsonFragment } from "../patterns/matchers/json.ts";

/** What APIs call each field, best first, without case or punctuation. */
const KEYS = {
  title: names("title headline name subject"),
  link: names("htmlurl weburl permalink link url href"),
  description: names("contenthtml bodyhtml content body description summary excerpt contenttext text"),
  date: names("datepublished publishedat published pubdate date createdat created timestamp time"),
  author: names("author byline creator"),
  image: names("image imageurl thumbnail thumbnailurl"),
  id: names("guid uuid"),
};

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The parts of a JSON object that its keys name as fields. */
export function inferFromJson(fragment: Fragment): Record<string, Fragment> {
  if (!isObject(fragment.json)) return {};
  const values = new Map(
    Object.entries(fragment.json).map(([key, value]) => [key.toLowerCase().replace(/[^a-z]/g, ""), scalar(value)]),
  );
  return Object.fromEntries(
    Object.entries(KEYS).flatMap(([field, keys]) => {
      const value = [...keys].map((key) => values.get(key)).find(Boolean);
      return value ? [[field, jsonFragment(fragment, value)]] : [];
    }),
  );
}

function scalar(value: unknown): string | number | undefined {
  const inner = isObject(value) ? (value.rendered ?? value.name ?? value.url) : value;
  return typeof inner === "string" || typeof inner === "number" ? inner : undefined;
}

/** The longest array of objects that is not itself inside an array. */
export function mainArray(json: unknown): unknown[] {
  if (Array.isArray(json)) return json.filter(isObject);
  const arrays = isObject(json) ? Object.values(json).map(mainArray) : [];
  return arrays.reduce((longest, array) => (array.length > longest.length ? array : longest), []);
}
