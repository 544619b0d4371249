/** Fits the weights by which an item's title, link and date are chosen, given the selector of its list. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { infer, RANKED } from "../../src/auto/fields/index.ts";
import { pooling } from "../../src/auto/fields/vote.ts";
import { DAY } from "../../src/base/time.ts";
import { readDates } from "../../src/dates/index.ts";
import { parsePage } from "../../src/html/parse.ts";
import { select } from "../../src/html/select.ts";
import { canonicalLink, resolveUrl } from "../../src/html/url.ts";
import { toDocument } from "../../src/sources/decode.ts";
import { crossValidate, fitWeights, saveWeights } from "../weights.js";

/** What each feature is worth before any label is seen. It also holds the scale that the least scores assume. */
const PRIOR = {
  title: {
    aHeading: 2.5,
    theMainHeading: 1,
    calledATitle: 2.5,
    bold: 1,
    ofTheOwnLink: 3,
    repeatedInALabel: 1.5,
    spelledInTheAddress: 2,
    severalWords: 1.5,
    early: 1.5,
    onlyALabel: -3.5,
    calledSomethingElse: -3,
    calledASummary: -2,
    severalTexts: -3,
    inProse: -5.5,
    tooLong: -2.5,
    aSentence: -1,
    aDateOrANumber: -5.5,
    aHeadingOfFigures: 3.75,
    aCallToAction: -7,
    sharedWithOthers: -6,
    inACommonSlot: 1.5,
    aLesserHeading: -1,
    holdsAnotherLink: -2,
    aCode: -2,
    numberedLikeOthers: -1,
    underAHeaderForTitles: 2,
  },
  link: {
    wrapsTheItem: 4,
    inAHeading: 2,
    inTheMainHeading: 1.5,
    saysReadMore: 2,
    calledATitle: 2.5,
    mentionedAgain: 2.5,
    longText: 2,
    opensTheItem: 1.5,
    onThisSite: 1,
    early: 0.7,
    sharedWithOthers: -5,
    calledAnAside: -3,
    leadsToAnAside: -3,
    anAsideBelowTheTop: -2,
    countsComments: -1,
    leadsToASection: -4.5,
    oneOfARow: -2,
    staysOnThePage: -3,
    inProse: -2,
    inACommonSlot: 1.5,
  },
  date: {
    forMachines: 2.5,
    calledADate: 2,
    ofPublication: 1.5,
    withAYear: 2.2,
    standsAlone: 1,
    early: 1,
    vague: -1.5,
    inTheTitle: -2.2,
    inASentence: -4,
    aMereWord: -5,
    inACommonSlot: 1.5,
  },
};
const PULL = 3;

/** A long list says no more of the web than a short one. */
const MOST_ITEMS = 30;

const labelsIn = (folder) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .sort()
    .map((file) => ({ path: join(folder, file.replace(/json$/, "html")), file: join(folder, file) }))
    .filter(({ path }) => existsSync(path))
    .map(({ path, file }) => ({ ...JSON.parse(readFileSync(file, "utf8")), path }))
    .filter(({ selectors }) => selectors?.item);

export const reads = (folder) => labelsIn(folder).length > 0;

export function run(folder) {
  const pages = labelsIn(folder).map(open);
  console.log(`  ${pages.length} pages, by the prior: ${summary(pages.map((page) => judge(page, PRIOR)))}`);
  console.log(`  cross-validated by site: ${summary(crossValidate(pages, fit, judge))}`);
  saveWeights("src/auto/fields/weights.json", fit(pages));
}

function open({ path, url, charset, lang, selectors, items, date_is }) {
  const root = parsePage(toDocument(readFileSync(path), { url, encoding: charset }).text);
  const base = resolveUrl(select([root], "base[href]")[0]?.attribs.href ?? url, url);
  const members = select([root], selectors.item).map((element) => [element]);
  // A date without a year is read as of the page's newest item.
  const now = Math.max(0, ...items.flatMap(({ date }) => (date ? Date.parse(date) + DAY : [])));
  const context = { base, url, language: lang, timezone: "UTC", now };
  const list = infer(members, context, PRIOR);
  const byLink = new Map(
    items.map((item) => [addressOf(item.link), { ...item, date: date_is === "published" && item.date }]),
  );
  const wanted = list.map(({ link }) =>
    [link.chosen ?? [], link.candidates]
      .flat()
      .map((each) => byLink.get(addressOf(each.url)))
      .find(Boolean),
  );
  const page = { site: new URL(url).hostname, members, context, wanted };
  return { ...page, choices: Object.fromEntries(RANKED.map((name) => [name, choicesOf(name, list, page)])) };
}

const addressOf = (link) => canonicalLink(URL.parse(link)?.href ?? link).replace(/\/?(?:#.*)?$/, "");
const lettersOf = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** For each field, how near its values come to those wanted, from 0 to 1. */
const LIKENESS = {
  link: (links, wanted) => links.map((link, at) => Number(addressOf(link ?? "") === addressOf(wanted[at]?.link ?? ""))),
  title: (titles, wanted) =>
    titles.map((title, at) => {
      const [a, b] = [title ?? "", wanted[at]?.title ?? ""].map(lettersOf);
      return 1 - distance(a, b) / Math.max(1, a.length, b.length);
    }),
  date: (dates, wanted, context) =>
    readDates(
      dates.map((text) => text && { text }),
      context,
    ).map((date, at) => Number(Math.abs(Date.parse(date?.iso) - Date.parse(wanted[at]?.date)) < 2 * DAY)),
};
/** A title may differ by a number or a reading time. */
const NEAR = 0.67;

function choicesOf(name, list, { wanted, context }) {
  const all = list.map((member) => member[name].candidates);
  const featuresOf = pooling(all);
  const labelled = [...all.keys()].filter((at) => wanted[at]?.[name]).slice(0, MOST_ITEMS);
  return labelled.map((at) => {
    const values = all[at].map(({ url, text }) => url ?? text);
    const likeness = LIKENESS[name](
      values,
      values.map(() => wanted[at]),
      context,
    );
    const best = Math.max(NEAR, ...likeness);
    const candidates = all[at].map((each, index) => ({
      features: featuresOf(each),
      isRight: likeness[index] === best,
    }));
    return { candidates, weight: 1 / labelled.length };
  });
}

function fit(pages) {
  const weightsOf = (name) => {
    const choices = pages.flatMap((page) => page.choices[name]).filter(({ candidates }) => candidates.length > 1);
    return { ...PRIOR[name], ...fitWeights(choices, { prior: PRIOR[name], pull: PULL, steps: 150 }) };
  };
  return Object.fromEntries(RANKED.map((name) => [name, weightsOf(name)]));
}

/** For each field that the page has labels for, the share of its items that get it right. */
function judge({ members, context, wanted }, weights) {
  const list = infer(members, context, weights);
  const shareRight = (name) => {
    const likeness = LIKENESS[name](
      list.map(({ fields }) => fields[name]),
      wanted,
      context,
    );
    return mean(likeness.filter((_, at) => wanted[at]?.[name]).map((each) => Number(each >= NEAR)));
  };
  return Object.fromEntries(RANKED.map((name) => [name, shareRight(name)]));
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const summary = (pages) =>
  RANKED.map((name) => `${name} ${mean(pages.map((page) => page[name]).filter(Number.isFinite)).toFixed(3)}`).join(
    ", ",
  );
