import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { savedText } from "../definition/folder.ts";
import { addressOf } from "../definition/server.ts";
import type { XmlElement } from "../definition/xml.ts";
import { namesSender, senderNamed, senderOf } from "../model/fields.ts";
import type { Document, Source } from "../model/index.ts";
import { formatMistake } from "../model/place.ts";
import { forecast } from "../refresh/forecast.ts";
import { preview } from "../refresh/preview.ts";
import { contentMasker, messageMasker } from "../secrets/mask.ts";
import { descendantsOf, feedsWithoutPatterns, readDraft, sourcesIn } from "./draft.ts";
import { storedId } from "./files/ids.ts";
import type { Draft, Requests, SampleInfo, Settings, Trial } from "./protocol.ts";
import { resultOf, spanOf } from "./result.ts";
import { requestOf, type Sample, type Tools } from "./samples.ts";

/** Checks a draft, and previews the feed that is being worked on. */
export async function tryDraft(draft: Draft & Requests, { samples, earlier: _, ...tools }: Tools): Promise<Trial> {
  const read = readDraft(tools.home, draft);
  const { table, secrets, offsetOf, element, isSound, feed, source } = read;
  const workers = { ...tools, address: addressOf(table) };
  const mask = messageMasker({ ...secrets, ...table.secrets });
  const trial = outlineOf(read, draft, mask);
  const stopped = (message: string, needsFetch = false) => ({
    ...trial,
    obstacle: { message: mask(message), needsFetch },
  });
  if (!element || !feed || !source) {
    if (trial.mistakes.length > 0) return trial;
    return stopped(element ? table.mistakes.slice(0, 5).map(formatMistake).join("\n") : "This file has no <feed>.");
  }
  if (source.kind === "merge") {
    const previewed = isSound && (await preview(feed, workers, { given: { source, documents: [] } }));
    if (previewed) trial.result = resultOf(previewed, feed, element, offsetOf);
    return stopped("A merge has no page. Its items are those that its members have stored.");
  }

  // A half-typed address is somebody else's, so only what the saved file names is requested unasked.
  const saved = savedText(tools.home, draft.name);
  let reading = samples.kept(source);
  if (draft.fetch || (!reading && saved && hasSource(tools.home, { name: draft.name, text: saved }, source)))
    reading = samples.read(feed, source, secrets);
  if (!reading) return stopped(`${source.label} is not fetched yet.`, true);
  const issues = await reading.catch(messageOf);
  if (typeof issues === "string") return stopped(`${source.label}: ${issues}`, true);

  const { id, document, fetched } = (issues[draft.issue ?? 0] ?? issues[0]) as Sample;
  trial.sample = {
    id,
    fetched,
    kind: document.kind,
    issues: source.kind === "mail" || issues.length > 1 ? issuesOf(issues) : [],
    isWhole: isKeptWhole(element, document),
    isMail: document.mail !== undefined,
    mayRender: source.kind === "web" && !source.render,
  };
  if (!isSound) return trial;
  const given = { source, document, follows: draft.follow === true, isSaved: saved === draft.text };
  const previewed = await forecast({ ...feed, id: storedId(feed.id, saved ?? "", draft.text) }, workers, given);
  return { ...trial, result: resultOf(previewed, feed, element, offsetOf, document.mail?.date) };
}

/** What is known of a draft without its source. */
function outlineOf(read: ReturnType<typeof readDraft>, draft: Draft, mask: (text: string) => string): Trial {
  const { table, file, offsetOf, root, elements, element, feed } = read;
  const rowOf = (part?: XmlElement) => part?.row && spanOf(part.row);
  const sources = element ? sourcesIn(element) : [];
  return {
    mistakes: table.mistakes
      .filter(({ place }) => place.file === file)
      .map(({ place, message }) => ({ at: offsetOf(place), message: mask(message) })),
    feeds: elements.map((each) => ({ id: each.attributes.id ?? "", row: rowOf(each), ...spanOf(each) })),
    sources: feed?.sources.map(({ label }, number) => ({ label, row: rowOf(sources[number]) })) ?? [],
    feed: element?.attributes.id ?? draft.feed,
    settings: element && !element.row ? settingsOf(element, root as XmlElement) : undefined,
  };
}

function settingsOf(feed: XmlElement, root: XmlElement): Settings {
  const { id = "", title = "", schedule = "" } = feed.attributes;
  const kinds = sourcesIn(feed).map(({ name }) => name);
  const usual = kinds[0] === "mail" && !kinds.includes("web") ? "Every 10 minutes" : "Hourly";
  const rules = descendantsOf(feed)
    .filter(({ name }) => ["exclude", "keyword", "not"].includes(name))
    .map(({ name, text, attributes, start }) => ({
      kind: name,
      words: text.trim() || Object.values(attributes).join(" "),
      at: start,
    }));
  return { id, title, schedule: schedule.trim(), defaultSchedule: root.attributes.schedule ?? usual, rules };
}

function hasSource(home: Home, file: Pick<Draft, "name" | "text">, source: Source): boolean {
  const isSame = (other: Source) => other.label === source.label && requestOf(other) === requestOf(source);
  return feedsWithoutPatterns(home, file).some(({ sources }) => sources.some(isSame));
}

function issuesOf(samples: Sample[]): SampleInfo["issues"] {
  const names = new Map(
    samples.flatMap(({ document: { mail } }) => (mail ? [[senderOf(mail), mail.sender.name]] : [])),
  );
  return samples.map(({ document: { mail }, secrets }) => {
    const mask = contentMasker(secrets);
    const sender = mail ? senderOf(mail) : "";
    const heading = [mail?.date?.slice(0, 10), mail?.subject || "(no subject)"].filter(Boolean).join(" · ");
    return { heading: mask(heading), sender: mask(names.get(sender) ? `${names.get(sender)} <${sender}>` : sender) };
  });
}

function isKeptWhole(feed: XmlElement, { mail }: Document): boolean {
  const wholes = descendantsOf(feed).flatMap(({ name, text }) => (name === "whole" ? senderNamed(text) : []));
  return !!mail && wholes.some((whole) => namesSender(whole, senderOf(mail), mail.sender.address.toLowerCase()));
}
