/** Turns a click on a mail into changes to the XML, which apply to its sender alone. */
import { count } from "../base/log.ts";
import { MATCHERS } from "../definition/language.ts";
import type { XmlElement } from "../definition/xml.ts";
import { shorten } from "../html/text.ts";
import { senderOf } from "../model/fields.ts";
import type { Example, Mail } from "../model/index.ts";
import type { Corrected, Taught } from "../model/inspection.ts";
import { contentMasker } from "../secrets/mask.ts";
import type { Draft } from "./files/protocol.ts";
import { itemAt, setLessons, setWhole, taughtBy } from "./pattern-changes.ts";
import type { Click, Edit } from "./protocol.ts";
import { Refusal } from "./refusal.ts";
import type { Sample, Tools } from "./samples.ts";

export type Lesson = Extract<Click, { kind: "correct" | "split" | "whole" }>;

const MOST_NAMED = 3;

const mailOf = ({ masked, document }: Sample) => ({ ...masked, mail: document.mail as Mail });
const senderIn = (sample: Sample) => senderOf(mailOf(sample).mail);

export async function teachMail(
  { text, cursor }: Draft,
  holder: XmlElement,
  click: Lesson,
  sample: Sample,
  tools: Tools,
): Promise<Edit> {
  const item = itemAt(holder, (click.kind === "correct" ? click.item : undefined) ?? cursor);
  const all = await (tools.samples.kept(sample.source) ?? []);
  const others = [...new Set(all.map(senderIn))].filter((each) => each !== senderIn(sample));
  const isFolder = sample.source.kind === "mail" && !sample.source.route.from && !sample.source.route.list;
  const hasMatcher =
    !!item &&
    Object.keys(MATCHERS).some((name) => name in item.attributes || item.children.some((each) => each.name === name));
  const given = taughtBy(item);
  const isAuto = !!item && !hasMatcher && ("auto" in item.attributes || Object.values(given).flat().length > 0);
  if (click.kind === "whole" && !(isAuto && (isFolder || others.length > 0))) return setWhole(text, item);

  // Where mail was whole so far, the other senders' stays so.
  const taught = isAuto || click.kind === "split" ? given : { ...given, wholes: others };
  const corrected = await correct(click, taught, sample, tools);
  if ("refusal" in corrected) throw new Refusal(400, corrected.refusal);
  // A look names its sender, which may be a secret.
  const mask = contentMasker(sample.secrets);
  const masked = ({ title, look }: Example) => ({ title, look: look && mask(look) });
  const { examples, nots, wholes } = corrected;
  const edit = setLessons(text, holder, item, {
    examples: examples.map(masked),
    nots: nots.map(masked),
    wholes: wholes?.map(mask),
  });

  const before = isAuto ? given : { ...given, wholes: [senderIn(sample)] };
  const issues = all.filter((each) => senderIn(each) === senderIn(sample));
  const remarks = [
    corrected.remark,
    issues.length > 1 &&
      mask(await effectOn(issues.toReversed(), sample, hasMatcher ? undefined : before, corrected, tools)),
    others.length > 0 &&
      !isAuto &&
      (click.kind === "split" ? "The other senders' digests are split too." : "The other senders stay whole."),
  ];
  // On a page a selector lives on as an example's look. A mail's look is no selector.
  const replaces = edit.replaces ?? (item?.attributes.css && "css of <item>");
  return { ...edit, replaces, remark: remarks.filter(Boolean).join(" ") || undefined };
}

function correct(click: Lesson, taught: Taught, sample: Sample, { workers }: Tools): Corrected | Promise<Corrected> {
  const task = { document: mailOf(sample), taught };
  if (click.kind === "whole") return { ...taught, wholes: [...new Set([...(taught.wholes ?? []), senderIn(sample)])] };
  return click.kind === "split"
    ? workers.patterns.run("splitMail", task, sample.feed)
    : workers.patterns.run("correctMail", { ...task, ...click }, sample.feed);
}

/** What becomes of the sender's other issues. How written patterns split them `before` is not known. */
async function effectOn(
  issues: Sample[],
  sample: Sample,
  before: Taught | undefined,
  after: Taught,
  { workers }: Tools,
) {
  const counts = (taught: Taught) =>
    workers.patterns.run("countItems", { document: sample.masked, documents: issues.map(mailOf), taught }, sample.feed);
  const [had, has] = [before ? await counts(before) : [], await counts(after)];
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
