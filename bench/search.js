/** The search page, `status` and `reset` with 100,000 items stored: a tenth each in Chinese and Thai, in feeds of all sizes. */
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN, freePort, makeHome, measure, median, report, startDaemon } from "./harness.js";
import { seeded } from "./pages.js";

const { next } = seeded(1);
const spell = (letters, length) => Array.from({ length }, () => letters[next(letters.length)]).join("");
const range = (first, length) => Array.from({ length }, (_, index) => String.fromCodePoint(first + index));
const vocabulary = (letters, shortest) =>
  Array.from({ length: 50_000 }, () => spell(letters, shortest + next(shortest + 1)));
const LATIN = ["the", "a", "there", "their", ...vocabulary("eeetttaaooiinnsshrdlcumwfgypbv", 4)];
const [CHINESE, THAI] = [vocabulary(range(0x4e00, 2000), 1), vocabulary(range(0xe01, 40), 3)];
/** By Zipf's law. */
const textOf = (words, length) =>
  Array.from({ length }, () => words[Math.floor(50_000 ** (next(1e6) / 1e6)) - 1]).join(words === LATIN ? " " : "");

/** The items that each feed gains at each of ten runs. */
const FEEDS = { large: [7000, LATIN], medium: [997, LATIN], small: [3, LATIN], zh: [1000, CHINESE], th: [1000, THAI] };
const port = await freePort();
const feedOf = (id) => `<feed id="${id}"><file path="${id}.html" url="https://example.org/"/><item css="li"/></feed>`;
const home = makeHome(`<server port="${port}"/>${Object.keys(FEEDS).map(feedOf).join("")}`);
const cli = (...words) => measure(process.execPath, BIN, ...words, "--home", home);
for (let run = 0; run < 10; run++) {
  for (const [id, [count, words]] of Object.entries(FEEDS)) {
    const post = (_, index) =>
      `<li><h2><a href="/${id}/${run}/${index}">${textOf(words, 8)}</a></h2><time>${new Date(1.6e12 + next(1e7) * 1e4).toISOString()}</time><p>${textOf(words, 80)}</p></li>`;
    writeFileSync(
      join(home, `config/${id}.html`),
      `<meta charset="utf-8"><ul>${Array.from({ length: count }, post).join("\n")}</ul>`,
    );
  }
  cli("run");
}
const megabytes = () => `${Math.round(statSync(join(home, "data/infoscraper.db")).size / 1e6)} MB`;
report("the database", megabytes());
if (process.env.KEEP) measure("cp", "-r", home, process.env.KEEP);

const daemon = startDaemon(home);
await sleep(3000);
const QUERIES = {
  "no words": "",
  "a common word": "the",
  "one letter": "a",
  "five common words": LATIN.slice(0, 5).join(" "),
  "a rare word": LATIN[30_000],
  "a common and a rare word": `the ${LATIN[30_000]}`,
  "an absent word": "xyzzy",
  "one Chinese character": CHINESE[0][0],
  "two Chinese words in a row": CHINESE[0] + CHINESE[1],
  "two Thai words in a row": THAI[0] + THAI[1],
};
report("ms, the median of five", "all feeds, a deep page, the large feed, the small feed");
for (const [name, q] of Object.entries(QUERIES)) {
  const figures = [];
  for (const more of [{}, { before: 1.601e12 }, { feed: "large" }, { feed: "small" }]) {
    const times = [];
    for (let repeat = 0; repeat < 5; repeat++) {
      const start = performance.now();
      const response = await fetch(`http://127.0.0.1:${port}/search?${new URLSearchParams({ q, ...more })}`);
      if (!response.ok || (await response.text()).includes("being indexed")) throw new Error(`${name}: no full answer`);
      times.push(performance.now() - start);
    }
    figures.push(median(times).toFixed(0).padStart(5));
  }
  report(name, figures.join(""));
}
await daemon.stop();

report("status", `${cli("status").wall} ms`);
report("reset of the small feed", `${cli("reset", "small").wall} ms`);
report("reset of the large feed", `${cli("reset", "large").wall} ms, leaving ${megabytes()}`);
