/** Fits which of a mail's blocks are stories, which way of splitting it is best, and whether it is a digest at all. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { gist } from "../../src/auto/lists/examples.ts";
import { blockFeatures } from "../../src/auto/stories/block-features.ts";
import { digestFeatures } from "../../src/auto/stories/digest-features.ts";
import { marksOf } from "../../src/auto/stories/history.ts";
import { storiesOf } from "../../src/auto/stories/index.ts";
import { mailTextOf, storyLines } from "../../src/auto/stories/mail-text.ts";
import { rank } from "../../src/auto/stories/rank.ts";
import { openIssue } from "../../src/mail/issue.ts";
import { readMessages } from "../../src/mail/message/index.ts";
import { crossValidate, fitWeights, saveWeights } from "../weights.js";

/** What is believed before any mail is seen. What examples and a sender's look and shape count for is not fitted. */
const PRIOR = {
  story: {
    bias: 2.5,
    underASponsorsLabel: -6,
    markedAsSponsor: -6,
    housekeeping: -5,
    contents: -6,
    afterthought: -6,
    recursOverIssues: -4,
    recurringLabel: -3,
    recursInThisIssue: -3,
    empty: -3,
    masthead: -1,
  },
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
    alone: -0.5,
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
const PULL = { story: 1, split: 1, digest: 1 };
/** To lose a story, or to cut up an essay, costs a subscriber this much more than the opposite mistake. */
const LOSS = { story: 2, essay: 2.3 };

export function reads(folder) {
  return namesIn(folder).length > 0;
}

export async function run(folder) {
  const publishers = await readPublishers(folder);
  const fitted = fit(publishers);
  for (const hasExample of [false, true]) {
    const judge = (publisher, weights) => resultsOf(publisher, weights, hasExample);
    const note = hasExample ? ", with an example" : "";
    report(
      `fitted${note}`,
      publishers.map((publisher) => judge(publisher, fitted)),
    );
    report(`cross-validated by house${note}`, crossValidate(publishers, fit, judge));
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
    const past = mails.map(({ mailText }) => ({ titles: marksOf(mailText.passages).join(" ") }));
    mails.push({ name, label, issue, mailText: mailTextOf(issue, storyLines(issue), past) });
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

const titlesOf = (blocks) => blocks.map(({ title }) => title.text);

const yesOrNo = (features, isRight, weight) => ({
  weight,
  candidates: [
    { features, isRight },
    { features: {}, isRight: !isRight },
  ],
});

function fit(publishers) {
  const mails = publishers.flatMap(({ mails }) => mails);
  const digests = mails.filter(({ label }) => label.shape === "digest");
  const fitOne = (name, choices) => ({
    ...PRIOR[name],
    ...fitWeights(choices, { prior: PRIOR[name], pull: PULL[name] }),
  });
  const story = fitOne("story", digests.flatMap(blockChoices));
  const split = fitOne(
    "split",
    digests.flatMap((mail) => splitChoices(mail, story)),
  );
  const shapes = mails.flatMap(({ mailText, label }) => {
    const [best] = rank(mailText, { story, split });
    const isDigest = label.shape === "digest";
    return best ? yesOrNo(digestFeatures(best, mailText), isDigest, isDigest ? 1 : LOSS.essay) : [];
  });
  return { story, split, digest: fitOne("digest", shapes) };
}

/** The blocks of the candidates that come close to the labels. However many a mail has, they show one sender's habits. */
function blockChoices(mail) {
  const { mailText, label } = mail;
  mail.blockChoices ??= (() => {
    const scored = mailText.candidates.map((candidate) => ({ candidate, f1: f1Of(titlesOf(candidate.blocks), label) }));
    const least = Math.max(0.5, ...scored.map(({ f1 }) => f1 - 0.15));
    const close = scored.filter(({ f1 }) => f1 >= least);
    return close.flatMap(({ candidate }) =>
      blockFeatures(candidate, mailText).flatMap((features, at) => {
        const { text } = candidate.blocks[at].title;
        const isStory = isAmong(text, label.stories);
        const weight = ((isStory ? LOSS.story : 1) * Math.min(1, 12 / candidate.blocks.length)) / close.length;
        return isStory || !isAmong(text, label.borderline) ? yesOrNo(features, isStory, weight) : [];
      }),
    );
  })();
  return mail.blockChoices;
}

function splitChoices({ mailText, label }, story) {
  const splits = rank(mailText, { story, split: {} }).map((each) => ({
    ...each,
    f1: f1Of(titlesOf(each.stories), label),
  }));
  // A split that is nearly the best is a smaller mistake than one that is far off.
  return [0.03, 0.12, 0.3].map((slack) => {
    const least = Math.max(0.4, ...splits.map(({ f1 }) => f1 - slack));
    return { weight: 0.4, candidates: splits.map(({ features, f1 }) => ({ features, isRight: f1 >= least })) };
  });
}

/** What the product makes of a publisher's issues. An example is the middle title of its first digest. */
function resultsOf({ mails }, weights, hasExample) {
  const due = mails.filter(({ label }) => !hasExample || label.shape === "digest");
  const { stories = [] } = due[0]?.label ?? {};
  const examples = hasExample ? stories.slice(stories.length >> 1).slice(0, 1) : [];
  let history;
  return due.map(({ name, issue, label }) => {
    const found = storiesOf(issue, { examples, history }, undefined, weights);
    history = found.history;
    return { name, label, titles: found.items.map(({ title }) => title) };
  });
}

function report(heading, byPublisher) {
  const results = byPublisher.flat();
  const figure = (name, values) =>
    values.length
      ? `${name} ${(values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(3)} of ${values.length}`
      : [];
  const [digests, essays] = ["digest", "essay"].map((shape) => results.filter(({ label }) => label.shape === shape));
  const sponsors = digests.flatMap(({ label, titles }) =>
    (label.sponsors ?? []).map((sponsor) => titles.some((title) => isSame(title, sponsor.title))),
  );
  const figures = [
    figure(
      "F1",
      digests.map(({ titles, label }) => f1Of(titles, label)),
    ),
    figure(
      "essays whole",
      essays.map(({ titles }) => titles.length === 0),
    ),
    figure("sponsors kept", sponsors),
  ];
  console.log(`${heading}: ${figures.flat().join(", ")}`);
}
