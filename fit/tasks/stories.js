/** Fits which way of splitting a mail is best, and whether that makes it a digest. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { gist } from "../../src/auto/lists/examples.ts";
import { scoreOf } from "../../src/auto/ranker.ts";
import { digestFeatures } from "../../src/auto/stories/digest-features.ts";
import { bestSplit, storiesOf } from "../../src/auto/stories/index.ts";
import { splitsOf } from "../../src/auto/stories/split.ts";
import { openIssue } from "../../src/mail/issue.ts";
import { readMessages } from "../../src/mail/message/index.ts";
import { crossValidate, fitWeights, saveWeights, yesOrNo } from "../weights.js";

/** What is believed before any mail is seen. What examples and a sender's look and shape count for is not fitted. */
const PRIOR = {
  split: {
    count: 1,
    coverage: 1.5,
    linkedTitles: 1,
    prominent: 1,
    headlines: 2,
    announced: 2,
    records: 4,
    formulaic: -4,
    small: -1,
    oneLook: -0.5,
    sendersLook: 1,
    repeated: -3,
  },
  digest: {
    bias: -2,
    count: 0.5,
    coverage: 2,
    records: 5,
    ownPages: 4,
    pair: -2,
    unrelated: 2,
    wellSplit: 1,
    announced: 2,
    ruled: 1,
    subjectNamesAnIssue: 1,
    sharedWords: -2,
    longLeadUp: -3,
    carriesOn: -5,
    sendersShape: 1.5,
    anExample: 1,
    subjectNamesTheWhole: -3,
    subjectNamesNoStory: -1.5,
    runningProse: -1,
    linkless: -1,
  },
};
/** To cut up an essay is this much worse than to leave a digest whole. */
const ESSAY_WEIGHT = 2.3;

export function reads(folder) {
  return namesIn(folder).length > 0;
}

export async function run(folder) {
  const publishers = await readPublishers(folder);
  const fitted = fit(publishers);
  const judge = (publisher, weights) => [false, true].map((hasExample) => resultsOf(publisher, weights, hasExample));
  const runs = {
    fitted: publishers.map((publisher) => judge(publisher, fitted)),
    "cross-validated by house": crossValidate(publishers, fit, judge),
  };
  for (const [heading, results] of Object.entries(runs)) {
    const [plain, taught] = [0, 1].map((at) => results.flatMap((pair) => pair[at]));
    report(heading, plain);
    report(`${heading}, with an example`, taught);
  }
  saveWeights("src/auto/stories/weights.json", fitted);
}

function namesIn(folder) {
  const names = readdirSync(folder).flatMap((file) => /^(.*)\.eml$/.exec(file)?.[1] ?? []);
  return names.filter((name) => existsSync(join(folder, `${name}.json`))).sort();
}

/** Each publisher's issues in turn, each read in the light of those before it. */
async function readPublishers(folder) {
  const publishers = new Map();
  for (const name of namesIn(folder)) {
    const label = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
    const { publisher = name, house = publisher } = label;
    if (!publishers.has(publisher)) publishers.set(publisher, { site: house, mails: [] });
    const { mails } = publishers.get(publisher);
    const [{ document }] = await readMessages(readFileSync(join(folder, `${name}.eml`)));
    const issue = openIssue(document);
    const { passages, history } = storiesOf(issue);
    const past = mails.map(({ titles }) => ({ titles }));
    const splits = splitsOf(passages, issue.subject, past);
    const choices = label.shape === "digest" ? splitChoices(splits, label) : [];
    mails.push({ label, issue, passages, splits, choices, titles: history.issues[0].titles });
  }
  return [...publishers.values()];
}

/** Equal but for a short prefix or suffix, such as a number or a reading time. */
function isSame(one, other) {
  const [short, long] = [gist(one), gist(other)].sort((a, b) => a.length - b.length);
  return short.length >= (long.length * 2) / 3 && (long.includes(short) || distance(short, long) <= long.length / 5);
}

const isAmong = (title, labelled = []) => labelled.some((each) => isSame(title, each.title));

function f1Of(titles, { stories, borderline }) {
  const hits = stories.filter((story) => titles.some((title) => isSame(title, story.title))).length;
  const scored = titles.filter((title) => isAmong(title, stories) || !isAmong(title, borderline));
  return (2 * hits) / (Math.max(hits, scored.length) + stories.length);
}

function fit(publishers) {
  const mails = publishers.flatMap(({ mails }) => mails);
  const fitOne = (name, choices) => ({ ...PRIOR[name], ...fitWeights(choices, { prior: PRIOR[name] }) });
  const choices = mails.flatMap((mail) => mail.choices);
  const split = fitOne("split", choices);
  const shapes = mails.flatMap(({ label, issue, passages, splits }) => {
    const best = bestSplit(splits, split);
    if (!best) return [];
    const isDigest = label.shape === "digest";
    const features = digestFeatures(best, scoreOf(best.features, split), passages, issue.subject);
    return yesOrNo(features, isDigest, isDigest ? 1 : ESSAY_WEIGHT);
  });
  return { split, digest: fitOne("digest", shapes) };
}

function splitChoices(splits, label) {
  const titlesOf = ({ stories }) => stories.map(({ title }) => title.text);
  const f1s = splits.map((split) => f1Of(titlesOf(split), label));
  // A split that is nearly the best is a smaller mistake than one that is far off.
  return [0.03, 0.12, 0.3].map((slack) => {
    const least = Math.max(0.4, Math.max(...f1s) - slack);
    return { weight: 0.4, candidates: splits.map(({ features }, at) => ({ features, isRight: f1s[at] >= least })) };
  });
}

/** What the product makes of a publisher's issues. An example is the middle title of its first digest. */
function resultsOf({ mails }, weights, hasExample) {
  const due = mails.filter(({ label }) => !hasExample || label.shape === "digest");
  const { stories = [] } = due[0]?.label ?? {};
  const examples = hasExample ? stories.slice(stories.length >> 1).slice(0, 1) : [];
  let history;
  return due.map(({ issue, label }) => {
    const found = storiesOf(issue, { examples, history }, undefined, weights);
    history = found.history;
    return { label, titles: found.items.map(({ title }) => title) };
  });
}

function report(heading, results) {
  const figure = (name, values) =>
    values.length
      ? `${name} ${(values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(3)} of ${values.length}`
      : [];
  const [digests, essays] = ["digest", "essay"].map((shape) => results.filter(({ label }) => label.shape === shape));
  const sponsors = digests.flatMap(({ label, titles }) =>
    (label.sponsors ?? []).map((sponsor) => titles.some((title) => isSame(title, sponsor.title))),
  );
  const f1s = digests.map(({ titles, label }) => f1Of(titles, label));
  const areWhole = essays.map(({ titles }) => titles.length === 0);
  const figures = [figure("F1", f1s), figure("essays whole", areWhole), figure("sponsors kept", sponsors)];
  console.log(`${heading}: ${figures.flat().join(", ")}`);
}
