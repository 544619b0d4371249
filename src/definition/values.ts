import { messageOf } from "../base/errors.ts";
import { lazy } from "../base/lazy.ts";
import { memo } from "../base/memo.ts";
import { cronProblem } from "../dates/cron.ts";
import { numbersIn } from "../model/numbers.ts";
import { compileRegex } from "../model/regex.ts";
import type { AttributeSpec, ValueType } from "./language.ts";
import { nearest, suggest } from "./suggest.ts";

const cssSelect = lazy<typeof import("css-select")>("css-select");
const jsonPath = lazy<typeof import("json-p3")>("json-p3");
const xpath = lazy<{ parse(expression: string): unknown }>("xpath");

/** Each gives the rest of a sentence that begins with the value, or nothing if the value is fine. */
type Check = (value: string) => string | undefined;

const matching =
  (pattern: RegExp, problem: string): Check =>
  (value) =>
    pattern.test(value) ? undefined : problem;

const parsing =
  (parse: (value: string) => unknown, problem: (cause: string, value: string) => string): Check =>
  (value) => {
    try {
      parse(value);
      return undefined;
    } catch (error) {
      return problem(messageOf(error), value);
    }
  };

/** Syntax of other regex dialects, which JavaScript refuses or, worse, reads as plain letters. */
const FOREIGN_REGEX: [RegExp, string][] = [
  [/\(\?P</, "Write a named group as (?<name>…)."],
  [/^\(\?[a-z]+\)/, 'Put flags in the attribute: flags="i".'],
  [/\\[AZz]/, 'Write ^ and $, with flags="-m" to mean the whole text.'],
  [
    /\\[hRKQ]/,
    "JavaScript has no \\h, \\R, \\K or \\Q: use [ \\t], \\n, a group, or a backslash before each character.",
  ],
  [/\[:[a-z]+:\]\]/, "Write \\d, \\s, \\w or \\p{L} in place of a POSIX class."],
];

const regexSyntax = parsing(
  (source) => compileRegex({ source, flags: "" }, ""),
  (cause) =>
    `is not a regex: ${cause.split(": ").at(-1)}. To match one of ( ) [ ] { } * + ? itself, put a \\ before it.`,
);

const cssSyntax = parsing(
  (selector) => cssSelect().compile(selector),
  (cause, value) => {
    if (/\/@|::attr|@\w+$/.test(value))
      return 'is not a CSS selector. To read an attribute, add attribute="…" to the field.';
    return `is not a CSS selector: ${cause}. ${value.startsWith("/") ? "For an XPath, use the attribute xpath." : 'One looks like "div.post > a[href]".'}`;
  },
);

const zoneName = parsing(
  (timeZone) => timeZone === "UTC" || new Intl.DateTimeFormat("en", { timeZone }),
  (_, value) => {
    const zones = Intl.supportedValuesOf("timeZone");
    const city = zones.find((zone) => zone.toLowerCase().endsWith(`/${value.toLowerCase().replaceAll(" ", "_")}`));
    const zone = city ?? nearest(value, zones);
    return `is not a time zone. ${zone ? `Did you mean "${zone}"?` : 'Use an IANA name, such as "Europe/Berlin".'}`;
  },
);

/** The slow ones are memoised, since many feeds share their selectors, schedules and zones. */
const CHECKS: Record<ValueType, Check> = {
  text: () => undefined,
  like: () => undefined,
  id: matching(
    /^[a-z0-9][a-z0-9-]{0,99}$/,
    'is not an id. Use up to 100 lower-case letters, digits and hyphens, as in "my-feed".',
  ),
  name: matching(/^[A-Za-z][\w-]*$/, 'is not a field name. Use one word, such as "title".'),
  number: matching(/^\s*0*[1-9]\d{0,8}\s*$/, "is not a whole number above 0. Write digits only."),
  amount: (value) =>
    /^\D*\d[\d\s.,'’]*\D*$/.test(value) && numbersIn(value).length === 1
      ? undefined
      : 'is not a number. Write one like "40" or "1,299.00".',
  ids: matching(/^[a-z0-9*\s,-]+$/, 'are not ids. Write them with spaces between, as in "blog news-*".'),
  status: matching(/^\s*[3-5]\d\d\s*$/, 'is not the status of a failure. Write one like "404".'),
  proxy: (value) => {
    const url = URL.parse(value.trim());
    return url?.host &&
      /^(?:https?|socks(?:4a?|5h?)?):$/.test(url.protocol) &&
      /^\/?$/.test(url.pathname + url.search + url.hash)
      ? undefined
      : 'is not a proxy. Write "http://host:port" or "socks5://user:password@host:port", with the password percent-encoded.';
  },
  port: (value) =>
    /^\s*\d+\s*$/.test(value) && +value > 0 && +value < 65536 ? undefined : "is not a port. Use 1 to 65535.",
  token: matching(/^[\w-]+$/, "cannot be part of an address. Use letters, digits, - and _."),
  header: matching(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a header name. Write it without a colon, as in "Cookie".'),
  flags: matching(/^[imsu]*(?:-[imsu]+)?$/, 'are not flags. Use i, m, s and u, and "-" before those to remove.'),
  url: (value) =>
    /^\s*https?:\/\//i.test(value) && URL.canParse(value)
      ? undefined
      : 'is not a web address. Write it whole, as in "https://example.org/".',
  regex: (value) => {
    const cure = FOREIGN_REGEX.find(([syntax]) => syntax.test(value.replaceAll("\\\\", "")))?.[1];
    return cure ? `is not a JavaScript regex. ${cure}` : regexSyntax(value);
  },
  css: memo((value) => (/^\s*\d/.test(value) ? 'is not a CSS selector. One looks like "div.post".' : cssSyntax(value))),
  xpath: parsing(
    (expression) => xpath().parse(expression),
    () => `is not an XPath 1.0 expression. One looks like "//div[@class='post']/a".`,
  ),
  json: parsing(
    (path) => jsonPath().compile(path),
    (cause) => `is not a JSONPath: ${cause}. One looks like "$.items[*]" or "$['odd-name']".`,
  ),
  format: (value) =>
    /%|Y|D[^D]|[^D]D/.test(value.replace(/'[^']*'/g, ""))
      ? 'is not in Luxon\'s tokens. Write d, M and y for day, month and year, as in "dd/MM/yyyy HH:mm".'
      : undefined,
  cron: memo((value) => cronProblem(value.trim())),
  zone: memo(zoneName),
  language: matching(
    /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?$/i,
    'is not a language tag. Write one like "de" or "en-GB".',
  ),
  encoding: parsing(
    (label) => new TextDecoder(label),
    () => 'is not a character set. Write one like "utf-8", "windows-1252" or "euc-kr".',
  ),
};

export function valueProblem(type: AttributeSpec["type"], value: string): string | undefined {
  if (typeof type === "string") return CHECKS[type](value);
  return type.includes(value) ? undefined : `is not allowed. ${suggest(value, type)}`;
}
