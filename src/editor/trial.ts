import { messageOf } from "../base/errors.ts";
import { savedText } from "../definition/folder.ts";
import { withPlainLineEnds } from "../definition/lines.ts";
import { addressOf } from "../definition/server.ts";
import type { XmlElement } from "../definition/xml.ts";
import { namesSender, senderNamed, senderOf } from "../model/fields.ts";
import type { Document, Source, Table } from "../model/index.ts";
import { formatMistake } from "../model/place.ts";
import { forecast } from "../refresh/forecast.ts";
import { preview } from "../refresh/preview.ts";
import { contentMasker, messageMasker } from "../secrets/mask.ts";
import { descendantsOf, sourcesIn } from "./draft.ts";
import { storedId } from "./files/ids.ts";
import type { Draft } from "./files/protocol.ts";
import type { Settings, Specimen, Trial, TrialOptions } from "./protocol.ts";
import { resultOf } from "./result.ts";
import type { Tools } from "./samples.ts";
import { requestOf, type Sample } from "./samples.ts";

/** Checks a draft, and previews the feed that is being worked on. */
export async function tryDraft(draft: Draft & TrialOptions, { drafts, samples, workers }: Tools): Promise<Trial> {
  const { home } = workers;
  const { table, bare, file, offsetOf, elements, element, whole, feed, source } = drafts.read(draft);
  const mask = messageMasker(table.secrets);
  const trial: Trial = {
    mistakes: table.mistakes
      .filter(({ place }) => place.file === file)
      .map(({ place, message }) => ({ at: offsetOf(place), message: mask(message) })),
    feeds: elements.map(({ attributes, start, end, row }) => ({
      id: attributes.id ?? "",
      start,
      end,
      row: spanOf(row),
    })),
    sourceRows: element ? sourcesIn(element).map(({ row }) => spanOf(row)) : [],
    feed: element?.attributes.id ?? draft.feed,
    settings: element && !element.row ? settingsOf(element) : undefined,
    sources: feed?.sources.map(({ label }) => label) ?? [],
  };
  if (!element || !feed || !source)
    return trial.mistakes.length > 0 ? trial : { ...trial, obstacle: { message: mask(whyNoFeed(table, element)) } };

  if (source.kind === "merge") {
    const obstacle = { message: "A merge has no page. Its items are those that its members have stored." };
    const given = { source, documents: [] };
    const previewed = whole && (await preview(feed, { ...workers, address: addressOf(table) }, { given }));
    return { ...trial, obstacle, result: previewed && resultOf(previewed, feed, element, offsetOf) };
  }

  // Half an address is somebody else's, so only what the saved file names is requested unasked.
  let reading = samples.kept(source);
  if (draft.fetch || (!reading && isSaved(drafts.saved(draft.name), source)))
    reading = samples.read(feed, source, bare.secrets);
  if (!reading) return { ...trial, obstacle: { message: `${source.label} is not fetched yet.`, needsFetch: true } };
  let issues: Sample[];
  try {
    issues = await reading;
  } catch (error) {
    const message = `${source.label}: ${messageMasker(bare.secrets)(messageOf(error))}`;
    return { ...trial, obstacle: { message, needsFetch: true } };
  }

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
  if (!whole) return trial;
  const isSavedText = withPlainLineEnds(savedText(home, draft.name) ?? "") === draft.text;
  const given = { source, document, follows: draft.follow === true, isSaved: isSavedText };
  const previewed = await forecast(
    { ...feed, id: storedId(home, draft, feed.id) },
    { ...workers, address: addressOf(table) },
    given,
  );
  return { ...trial, result: resultOf(previewed, feed, element, offsetOf) };
}

const spanOf = (element: XmlElement | undefined) => element && { start: element.start, end: element.end };

function settingsOf(feed: XmlElement): Settings {
  const { id = "", title = "" } = feed.attributes;
  const rules = descendantsOf(feed)
    .filter(({ name }) => ["exclude", "keyword", "not"].includes(name))
    .map(({ name, text, attributes, start }) => ({
      kind: name,
      words: text.trim() || Object.values(attributes).join(" "),
      at: start,
    }));
  return { id, title, rules };
}

function whyNoFeed({ mistakes }: Table, element: XmlElement | undefined): string {
  return element ? mistakes.slice(0, 5).map(formatMistake).join("\n") : "This file has no <feed>.";
}

function isSaved(saved: Table | undefined, source: Source): boolean {
  const isSame = (other: Source) => other.label === source.label && requestOf(other) === requestOf(source);
  return saved?.feeds.some(({ sources }) => sources.some(isSame)) ?? false;
}

function issuesOf(samples: Sample[]): Specimen["issues"] {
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
