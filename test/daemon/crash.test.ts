import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY } from "../../src/base/time.ts";
import { startDovecot } from "../support/dovecot.ts";
import { itemsOf, makeHome, setClock } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { freePort } from "../support/ports.ts";
import { tracesOf } from "../support/stored.ts";
import { lacks } from "../support/tools.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 4);
const FEEDS = ["page", "mail", "digests", "price", "merged", "archive"];
const PARTS = ["digests/by/north-example-org", "digests/by/south-example-org"];

const archiveOf = (retain) =>
  `<feed id="archive" keep="1" retain="${retain}"><file path="archive.html"/>${ITEM}</feed>`;
const productAt = (price) =>
  `<!doctype html><title>Lamp</title><meta property="product:price:amount" content="${price}">`;
const storyOf = (title) =>
  `<h3><a href="https://news.example/${title.replaceAll(" ", "-")}">${title}</a></h3>
  <p>All that you need to know about ${title}, in two short paragraphs of text.</p>`;

/** Has one item leave the archive's file on each of the last days, so that each lower `retain` erases another. */
async function fillArchive(home) {
  const now = Date.now();
  const posts = [];
  home.define(archiveOf(9000));
  for (let days = ROUNDS + 5; days > 0; days--) {
    posts.unshift({ title: `${days > 2 ? "Bygone" : "Recent"}${days}`, link: `/${days}` });
    home.write("config/archive.html", listOf(posts));
    setClock(now - (days + 2) * DAY);
    await home.refresh();
  }
  vi.useRealTimers();
  return posts.map(({ title }) => title);
}

test.skipIf(lacks("dovecot", "openssl"))(
  `${ROUNDS} kills at random moments lose and repeat nothing`,
  { timeout: 60_000 + ROUNDS * 10_000 },
  async () => {
    const dovecot = await startDovecot();
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    const [posts, notes, north, south] = [[], [], [], []];
    let price = 1;
    // Every request finds a new post or price, so that a kill nearly always has something to lose.
    let isGrowing = true;
    const site = await startSite({
      "/": (_request, response) => {
        if (isGrowing) posts.unshift(`Post${posts.length}`);
        response.writeHead(200, { etag: `"${posts.length}"` }).end(listOf(posts));
      },
      "/lamp": (_request, response) => response.end(productAt(isGrowing ? ++price : price)),
      "/hook": "ok",
    });
    const often = 'schedule="* * * * * *" keep="9000"';
    const table = `<server port="${await freePort()}"/>${account.element()}
    <feed id="page" ${often}>
      <web url="${site.url}/"/>${ITEM}<keyword flag="★" regex="Post\\d+"/><notify url="${site.url}/hook"/>
    </feed>
    <feed id="mail" ${often}><mail from="news@"/><item start="^\\* (?<title>.*)"/></feed>
    <feed id="digests" ${often} split="sender"><mail subject="Digest"/><item auto="true"/></feed>
    <feed id="price" ${often}><web url="${site.url}/lamp"/><watch/></feed>
    <feed id="merged" keep="9000"><merge feeds="page mail digests price"/></feed>`;
    const home = makeHome();
    const archived = await fillArchive(home);

    // So that what one round hides, the next one erases.
    const passWeek = () => home.sql("UPDATE upkeep SET days = days + 7");

    const firstGuids = new Map();
    const texts = new Map();
    /** Reads the files as a subscriber would. Half of one would not parse. */
    const look = () => {
      for (const id of [...FEEDS, ...PARTS]) {
        if (home.has(`feeds/${id}.html`)) expect(home.read(`feeds/${id}.html`).slice(-8)).toBe("</html>\n");
        const text = home.has(`feeds/${id}.xml`) ? home.read(`feeds/${id}.xml`) : undefined;
        if (text === texts.get(id)) continue;
        texts.set(id, text);
        for (const { title, guid } of itemsOf(text)) {
          const key = `${id}: ${title}`;
          if (!firstGuids.has(key)) firstGuids.set(key, guid);
          if (firstGuids.get(key) !== guid) throw new Error(`${key} has a second GUID`);
        }
      }
    };

    // Nothing is pushed for a first import, so the page has its own before the kills.
    home.define(table + archiveOf(9000));
    expect((await home.cli("run page")).status).toBe(0);

    const moment = fc.noBias(fc.nat(1000));
    for (const [round, delays] of fc.sample(fc.tuple(moment, moment), { seed: 1, numRuns: ROUNDS }).entries()) {
      const titles = [0, 1, 2].map((n) => `Note${notes.length + n}`);
      notes.push(...titles);
      const [sender, stories] = round % 2 ? ["south", south] : ["north", north];
      const headlines = ["Tide tables", "Ferry fares", "Seal counts", "Harbour dues"].map(
        (topic) => `${topic} for week ${round} are out`,
      );
      stories.push(...headlines);
      await account.deliver([
        mailOf({ text: `* ${titles[0]}\n* ${titles[1]}` }),
        mailOf({ text: `* ${titles[2]}` }),
        mailOf({ from: `${sender}@example.org`, subject: `Digest ${round}`, html: headlines.map(storyOf).join("") }),
      ]);
      home.define(table + archiveOf(ROUNDS + 3 - round));
      passWeek();

      // The delay counts from the first request, so that it falls among the work however slow the start is.
      const asked = posts.length;
      const processes = [home.spawn("start"), home.spawn("run")];
      while (posts.length === asked) await sleep(5);
      let alive = processes.length;
      const kills = processes.map((process, index) =>
        sleep(delays[index])
          .then(() => process.stop("SIGKILL"))
          .then(() => alive--),
      );
      for (; alive > 0; await sleep(20)) look();
      await Promise.all(kills);
      for (const { stderr } of processes) expect(stderr).not.toMatch(/failed|locked/);
    }

    isGrowing = false;
    home.define(table + archiveOf(1));
    expect((await home.cli("run")).status).toBe(0);
    passWeek();
    expect((await home.cli("run")).status).toBe(0);
    look();
    const titlesIn = (...ids) => ids.flatMap((id) => home.titles(id)).sort();
    const flagged = (titles) => titles.map((title) => `★ ${title}`).sort();
    expect(titlesIn("page")).toEqual(flagged(posts));
    expect(titlesIn("mail")).toEqual(notes.sort());
    expect(titlesIn("digests")).toEqual([...north, ...south].sort());
    expect(PARTS.map((part) => titlesIn(part))).toEqual([north.sort(), south.sort()]);
    for (const { link } of home.items("mail")) expect(home.has(`feeds${new URL(link).pathname}`)).toBe(true);
    const members = titlesIn("page", "mail", "digests", "price");
    expect(titlesIn("merged")).toEqual(members);

    // A price that only a killed process saw is never told, but each change starts where the last one ended.
    const changes = home.titles("price").map((title) => title.match(/\d+/g).map(Number));
    const prices = changes.map((change) => change.at(-1)).sort((a, b) => b - a);
    expect(changes).toEqual(prices.map((each, n) => (n + 1 < prices.length ? [prices[n + 1], each] : [each])));
    expect(prices[0]).toBe(price);

    // A push may arrive twice, but must arrive. A burst lists only its latest items, and counts the posts before those.
    const pushes = site.requests.filter(({ path }) => path === "/hook").map(({ body }) => JSON.parse(body));
    const pushed = pushes.flatMap(({ count, items }) => {
      const numbers = items.map(({ title }) => Number(title.match(/\d+/)));
      const unlisted = Array.from({ length: count - items.length }, (_, n) => Math.min(...numbers) - 1 - n);
      return [...numbers, ...unlisted].map((number) => `Post${number}`);
    });
    expect([...new Set(pushed)].sort()).toEqual(posts.slice(0, -1).sort());

    // The archive's page still shows what has expired. The second item left its file only today, and so remains.
    expect(titlesIn("archive")).toEqual([archived[0]]);
    expect(tracesOf(home, "bygone")).toEqual([]);
    const found = JSON.parse((await home.cli("search --json")).stdout);
    expect(found.map(({ title }) => title).sort()).toEqual([...members, ...archived.slice(0, 2)].sort());
  },
);
