/** Fits src/auto/main-text/weights.json on pages whose main text is known. The figure is the mean F1 of their words. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chooseLines, featuresAround } from "../../src/auto/main-text/choose.ts";
import { readText } from "../../src/auto/main-text/features.ts";
import { tally } from "../../src/base/groups.ts";
import { parsePage } from "../../src/html/parse.ts";
import { layoutOf } from "../../src/layout/walk.ts";
import { crossValidate, fitWeights, saveWeights, yesOrNo } from "../weights.js";

const labelsIn = (folder) => Object.entries(JSON.parse(readFileSync(join(folder, "labels.json"), "utf8")));

export function reads(folder) {
  return existsSync(join(folder, "labels.json")) && labelsIn(folder).some(([, label]) => "text" in label);
}

export function run(folder) {
  const pages = readPages(folder);
  report("cross-validated by site", pages, crossValidate(pages, fit, judge));
  const weights = fit(pages);
  const scores = pages.map((page) => judge(page, weights));
  report("fitted", pages, scores);
  saveWeights("src/auto/main-text/weights.json", weights);
}

function readPages(folder) {
  return labelsIn(folder).map(([name, { url, kind = "page", text }]) => {
    const path = join(folder, `${name}.html`);
    if (!existsSync(path)) throw new Error(`labels.json names "${name}", but ${path} is missing. Put the page there.`);
    const page = readText(layoutOf({ root: parsePage(readFileSync(path, "utf8")), url }));
    const site = URL.parse(url)?.hostname.replace(/^www\./, "") ?? name;
    const wanted = wordsIn(text);
    return { name, site, kind, page, wanted, right: rightLines(page.lines, wanted) };
  });
}

const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
const RUN = 4;
const runsOf = (words, size) => words.slice(size - 1).map((_, at) => words.slice(at, at + size).join(" "));

/** How many of the values the tally still has, which it then has no more. */
function take(counts, values) {
  return values.filter((value) => counts.get(value) > 0 && counts.set(value, counts.get(value) - 1)).length;
}

/** Which lines the label holds. Words that the page has twice go to the line that is plainly shown. */
function rightLines(lines, wanted) {
  const runs = tally([1, 2, 3, RUN].flatMap((size) => runsOf(wanted, size)));
  const words = lines.map(({ text }) => wordsIn(text));
  const doubt = ({ block, linkLength, length }) => block.hidden + block.margin + linkLength / length;
  const right = [];
  for (const at of [...lines.keys()].sort((a, b) => doubt(lines[a]) - doubt(lines[b]))) {
    const own = runsOf(words[at], RUN);
    if (own.length > 0) right[at] = take(runs, own) >= own.length / 2;
  }
  // A word or two may be anywhere in the label, so they count only beside a longer line that does.
  const isNear = (at) => right.slice(Math.max(0, at - 5), at + 6).includes(true);
  return words.map((own, at) => right[at] ?? (isNear(at) && take(runs, [own.join(" ")]) > 0));
}

const LIGHT = 0.3;

/** Each page counts alike. Its light lines are many, so one stands in for several. */
function lineChoices({ page, right }, features) {
  const size = page.lines.reduce((sum, { length }, at) => sum + (right[at] ? length : 0), 1000);
  let owed = 0;
  return page.lines.flatMap(({ length }, at) => {
    const weight = (30 * (Math.min(length, 1000) + 10)) / size;
    owed += Math.min(weight / LIGHT, 1);
    if (owed < 1) return [];
    owed--;
    return yesOrNo(features[at], right[at], Math.max(weight, LIGHT));
  });
}

function fit(pages) {
  const fitOn = (featuresOf) =>
    fitWeights(
      pages.flatMap((each) => lineChoices(each, featuresOf(each.page))),
      { pull: 8, steps: 80 },
    );
  const alone = fitOn(({ features }) => features);
  const together = fitOn((page) =>
    featuresAround(page, alone).map((around, at) => ({ ...page.features[at], ...around })),
  );
  return { alone, together };
}

function judge({ page, wanted }, weights) {
  const found = chooseLines(page, weights).flatMap(({ text }) => wordsIn(text));
  return (2 * take(tally(wanted), found)) / (found.length + wanted.length || 1);
}

function report(title, pages, scores) {
  const mean = (some) => (some.reduce((sum, score) => sum + score, 0) / some.length).toFixed(3);
  const kinds = [...new Set(pages.map(({ kind }) => kind))].sort();
  const byKind = kinds.map((kind) => `${kind} ${mean(scores.filter((_, at) => pages[at].kind === kind))}`);
  console.log(`  ${title}: F1 ${mean(scores)} on ${pages.length} pages (${byKind.join(", ")})`);
}
