/** Fits which list is a page's own, which cards beside it join it, and whether it only belongs to an article. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inferFields } from "../../src/auto/fields/index.ts";
import { articleFeatures } from "../../src/auto/lists/article.ts";
import { partsBeside } from "../../src/auto/lists/featured.ts";
import { choose, complete, study } from "../../src/auto/lists/study.ts";
import weights from "../../src/auto/lists/weights.json" with { type: "json" };
import { parsePage } from "../../src/html/parse.ts";
import { select } from "../../src/html/select.ts";
import { canonicalLink, resolveUrl } from "../../src/html/url.ts";
import { toDocument } from "../../src/sources/decode.ts";
import { crossValidate, fitWeights, saveWeights } from "../weights.js";

const COMMITTED = { ...weights };
/** What is believed before any page is seen. It stands for the kinds of page that a few hundred are too few to hold. */
const PRIOR = {
  list: { ...Object.fromEntries(Object.keys(weights.list).map((name) => [name, 1])), selection: 1.5 },
  part: {
    bias: -2,
    form: 1.5,
    twin: 1.5,
    hero: 3,
    peer: 3,
    among: 1.5,
    below: -1.5,
    sequel: 4,
    section: -2,
    outsideMain: -1.5,
    far: -0.5,
    poorer: -0.5,
    stray: -3,
    unpriced: -3,
    dated: 1,
    headed: 1,
    outranks: 2,
    shortTitle: -3,
    shortText: -0.5,
    beforeTitle: -3,
    selection: -7,
    carousel: -1,
    repeats: -5,
  },
  article: {
    textBefore: 1,
    fewAfterText: 6,
    titleAfter: 2,
    afterPublished: 3,
    paged: -5,
    afterthought: 5,
    besideArticle: 7,
    amongParagraphs: 1,
    linked: -2,
    dated: -1,
    priced: -4,
  },
};
const PULL = { list: 10, part: 4, article: 2 };
/** To lose items costs a subscriber this much more than to be given a stray one. */
const LOSS = { part: 1.5, article: 10 };
const RIVALS = 12;
const SHORT = 5;

export function reads(folder) {
  return namesIn(folder).length > 0;
}

export function run(folder) {
  const pages = namesIn(folder).map((name) => readPage(folder, name));
  const report = (label, results) => {
    const share = (name, test) => {
      const some = results.filter((_, at) => test(pages[at].wanted));
      return some.length ? `${name} ${(some.filter(Boolean).length / some.length).toFixed(3)} of ${some.length}` : [];
    };
    const shares = [
      share("right", (wanted) => wanted?.size > 0),
      share("refused", (wanted) => wanted?.size === 0),
      share("accepted", (wanted) => !wanted),
    ];
    console.log(`${label}: ${shares.flat().join(", ")}`);
  };
  const fitted = fit(pages);
  report(
    "fitted",
    pages.map((page) => isRight(page, fitted)),
  );
  report("cross-validated by site", crossValidate(pages, fit, isRight));
  saveWeights("src/auto/lists/weights.json", fitted);
}

function namesIn(folder) {
  const names = readdirSync(folder).flatMap((file) => /^(.*)\.html$/.exec(file)?.[1] ?? []);
  return names.filter((name) => existsSync(join(folder, `${name}.json`)));
}

/** `wanted` is empty for a page without a list, and absent for one whose list is not spelled out. */
function readPage(folder, name) {
  const { url, charset, items } = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  const { text } = toDocument(readFileSync(join(folder, `${name}.html`)), { url, encoding: charset });
  const parse = () => {
    const root = parsePage(text);
    return { root, url, base: resolveUrl(select([root], "base[href]")[0]?.attribs.href ?? "", url) };
  };
  const page = {
    site: new URL(url).host,
    region: parse(),
    wanted: items && new Set(items.map(({ link }) => keyOf(link))),
  };
  use(PRIOR);
  const days = page.wanted?.size > SHORT ? [page, shortened(parse(), page.wanted)] : [page];
  return { ...page, choices: days.flatMap(choicesOn) };
}

function keyOf(link) {
  return canonicalLink(link).replace(/#.*/, "");
}

function leadKey({ lead }, { base }) {
  return lead && keyOf(resolveUrl(lead.href, base) ?? "");
}

/** The page on a day with few items. Labelled lists tend to be long, which would teach that the longest wins. */
function shortened(region, all) {
  const kept = new Set([...all].slice(0, SHORT));
  for (const { rows } of study(region).lists) {
    const items = rows.filter((row) => !row.crowded && all.has(leadKey(row, region)));
    if (items.length < rows.length / 2) continue;
    for (const row of items)
      if (!kept.has(leadKey(row, region))) for (const { element } of row.run) element.children = [];
  }
  return { region, wanted: kept, isShortened: true };
}

function overlap(members, { region, wanted }) {
  const fields = inferFields(members, { ...region, timezone: "UTC", now: 0 });
  const found = new Set(fields.map(({ link }) => link && keyOf(link)));
  const hits = [...found].filter((key) => wanted.has(key)).length;
  return { precision: hits / found.size, recall: hits / wanted.size, f1: (2 * hits) / (found.size + wanted.size) };
}

function choicesOn(input) {
  const { region, wanted, isShortened } = input;
  const { page, lists } = study(region);
  const yesOrNo = (of, features, isRight, weight) =>
    features
      ? {
          of,
          weight,
          candidates: [
            { features, isRight },
            { features: {}, isRight: !isRight },
          ],
        }
      : [];
  const article = (list, isRight, weight) => yesOrNo("article", list && articleFeatures(list, page), isRight, weight);
  if (!wanted) return article(lists[0], false, LOSS.article);
  if (wanted.size === 0)
    return lists.slice(0, 3).flatMap((list) => (list.score >= lists[0].score / 4 ? article(list, true, 0.5) : []));

  const rivals = lists.slice(0, RIVALS).map((list) => ({
    list,
    ...overlap(
      list.rows.map(({ run }) => run.map(({ element }) => element)),
      input,
    ),
  }));
  const [best] = rivals.toSorted((a, b) => b.f1 - a.f1);
  if (!(best?.f1 > 0.5)) return [];
  // Any piece of the list may come out best, so each shows what its other pieces look like from there.
  const pieces = isShortened ? [] : rivals.filter(({ list, precision }) => precision >= 0.9 && list.rows.length > 2);
  const parts = pieces.flatMap(({ list }) =>
    partsBeside(list, page).map((part) => ({ ...part, chance: (list.score / lists[0].score) ** 2 })),
  );
  return [
    {
      of: "list",
      candidates: rivals.map(({ list, f1 }) => ({ features: list.features, isRight: f1 > best.f1 - 0.02 })),
    },
    article(best.list, false, LOSS.article / 2),
    ...parts.map(({ cards, features, chance }) => {
      const joins = cards.filter((card) => wanted.has(leadKey(card, region))).length > cards.length / 2;
      // However many parts a page has, they show one site's habits.
      return yesOrNo("part", features, joins, (chance * (joins ? LOSS.part : 1)) / Math.max(1, parts.length / 3));
    }),
  ].flat();
}

function fit(pages) {
  const fitOne = (name) => {
    const choices = pages.flatMap((page) => page.choices.filter(({ of }) => of === name));
    return { ...PRIOR[name], ...fitWeights(choices, { prior: PRIOR[name], pull: PULL[name] }) };
  };
  const hasArticles = pages.some(({ wanted }) => wanted?.size === 0);
  return { list: fitOne("list"), part: fitOne("part"), article: hasArticles ? fitOne("article") : COMMITTED.article };
}

/** Detection reads its weights from this object, so what is measured is the product itself, selector and all. */
function use(trial) {
  Object.assign(weights, trial);
}

/** Nine in ten of the items are found, and nine in ten found are items; or there are none, and the page is refused. */
function isRight(input, trial) {
  use(trial);
  const { page, lists } = study(input.region);
  const list = choose(lists, page);
  if (!list || !input.wanted?.size) return !list === (input.wanted?.size === 0);
  const { precision, recall } = overlap(complete(list, page).members, input);
  return precision >= 0.9 && recall >= 0.9;
}
