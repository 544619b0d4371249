import { expect, test } from "vitest";
import { answerSearch } from "../../src/daemon/search.ts";
import { Database } from "../../src/store/database.ts";
import { watchedSite } from "../support/watched-site.ts";
import { command } from "./in-process.ts";

const [NIGHT, DAY, FANTASY, SLEEPER, TOKYO] = [
  "Night ferry",
  "Ferry by night",
  "Night ferry fantasy",
  "Sleeper train",
  "東京 駅前 news",
];

test("search takes phrases, words to leave out and OR, and no query is an error", async () => {
  const { show, home } = await watchedSite({ attributes: 'title="Travel notes"' });
  await show(NIGHT, DAY, FANTASY, SLEEPER, TOKYO);
  const db = new Database(`${home.root}/data`);
  const ask = (q) => answerSearch(db, new Map(), new URLSearchParams({ q }));
  const found = (q) => Array.from(ask(q).html.matchAll(/<h2.*?<\/h2>/g), ([html]) => html.replace(/<.*?>/g, ""));
  const expected = {
    '"night ferry"': [NIGHT, FANTASY],
    "“night ferry": [NIGHT, FANTASY],
    '"night ferry" OR sleeper -fantasy': [NIGHT, SLEEPER],
    'ferry -"night ferry"': [DAY],
    "-ferry": [SLEEPER, TOKYO],
    "-fan fantasy": [FANTASY],
    "night-ferry OR": [NIGHT, DAY, FANTASY],
    '"東京 駅前"': [TOKYO],
  };
  expect(Object.fromEntries(Object.keys(expected).map((q) => [q, found(q)]))).toEqual(expected);
  for (const q of ['"', "-", "OR", "OR OR -OR", '-""', "a AND (b", "NOT * ^:", '" - "'])
    expect(ask(q).status).toBe(200);
  expect(ask("travel").html).toContain('<a href="f.html" dir="auto"><mark>Travel</mark> notes</a>');
  db.close();
  expect(JSON.parse((await command(home.root, "search night -fantasy --json")).stdout)).toHaveLength(2);
});
