/** Turns a click on a mail into changes to the XML, which apply to its sender alone. */
import { count } from "../base/log.ts";
import { LESSONS, MATCHERS } from "../definition/language.ts";
import { taughtBy } from "../definition/patterns.ts";
import type { XmlElement } from "../definition/xml.ts";
import { shorten } from "../html/text.ts";
import { senderOf } from "../model/fields.ts";
import type { Example, Mail } from "../model/index.ts";
import type { Corrected, Taught } from "../model/inspection.ts";
import { contentMasker } from "../secrets/mask.ts";
import { setLessons, setWhole } from "./pattern-changes.ts";
import { type Click, type Edit, Refusal } from "./protocol.ts";
import type { Sample, Tools } from "./samples.ts";

const MOST_NAMED = 3;

const mailOf = ({ masked, document }: Sample) => ({ ...masked, mail: document.mail as Mail });
const senderIn = (sample: Sample) => senderOf(mailOf(sample).mail);

export async function teachMail(
  text: string,
  holder: XmlElement,
  item: XmlElement | undefined,
  click: Extract<Click, { kind: "correct" | "split" | "whole" }>,
  sample: Sample,
  { samples, patterns }: Tools,
): Promise<Edit> {
  const all = await (samples.kept(sample.source) ?? []);
  const others = [...new Set(all.map(senderIn))].filter((each) => each !== senderIn(sample));
  const isFolder = sample.source.kind === "mail" && !sample.source.route.from && !sample.source.route.list;
  const written = [...Object.keys(item?.attributes ?? {}), ...(item?.children ?? []).map(({ name }) => name)];
  const hasMatcher = written.some((name) => name in MATCHERS);
  const given = taughtBy(item);
  const isAuto = !hasMatcher && written.some((name) => name === "auto" || LESSONS.includes(name));
  if (click.kind === "whole" && !(isAuto && (isFolder || others.length > 0))) return setWhole(text, item);

  // Where mail was whole so far, the other senders' stays so.
  const taught = isAuto || click.kind === "split" ? given : { ...given, wholes: others };
  const task = { document: mailOf(sample), taught };
  let corrected: Corrected = { ...taught, wholes: [...new Set([...(taught.wholes ?? []), senderIn(sample)])] };
  if (click.kind === "split") corrected = await patterns.run("splitMail", task, sample.feed);
  if (click.kind === "correct") corrected = await patterns.run("correctMail", { ...task, ...click }, sample.feed);
  if ("refusal" in corrected) throw new Refusal(corrected.refusal);
  // A look names its sender, which may be a secret.
  const mask = contentMasker(sample.secrets);
  const masked = (some: Example[]) => some.map(({ title, look }) => ({ title, look: look && mask(look) }));
  const { examples, nots, wholes, remark } = corrected;
  const lessons = { examples: masked(examples), nots: masked(nots), wholes: wholes?.map(mask) };
  const { changes, replaces } = setLessons(text, holder, item, lessons);

  const remarks = remark ? [remark] : [];
  const issues = all.filter((each) => senderIn(each) === senderIn(sample)).reverse();
  if (issues.length > 1) {
    const counts = (taught: Taught) =>
      patterns.run("countItems", { ...task, documents: issues.map(mailOf), taught }, sample.feed);
    // How written patterns split them is not known here.
    const had = hasMatcher ? [] : await counts(isAuto ? given : { ...given, wholes: [senderIn(sample)] });
    remarks.push(mask(effectOn(issues, sample, had, await counts(corrected))));
  }
  if (others.length > 0 && !isAuto)
    remarks.push(
      click.kind === "split" ? "The other senders' digests are split too." : "The other senders stay whole.",
    );
  // On a page a selector lives on as an example's look. A mail's look is not a selector.
  return { changes, replaces: replaces ?? (item?.attributes.css && "css of <item>"), remark: remarks.join(" ") };
}

/** What becomes of the sender's other issues, from how many items each `had` and `has`. */
function effectOn(issues: Sample[], sample: Sample, had: number[], has: number[]): string {
  const changes = issues.flatMap((issue, at) => {
    if (issue === sample || had[at] === has[at]) return [];
    const instead = had[at] ? ` instead of ${had[at]}` : "";
    return `“${shorten(mailOf(issue).mail.subject, 40)}” gives ${count(has[at] ?? 1, "item")}${instead}`;
  });
  const rest = changes.length - MOST_NAMED;
  const others = `this sender's ${count(issues.length - 1, "other issue")}`;
  if (changes.length === 0) return `Nothing changes in ${others}.`;
  return `Of ${others}, ${changes.slice(0, MOST_NAMED).join("; ")}${rest > 0 ? `; and ${rest} more change` : ""}.`;
}
