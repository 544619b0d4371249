import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { lacks } from "../support/tools.ts";
import { ITEM } from "../support/watched-site.ts";
import { freePort, listOf, startSite } from "../support/web.ts";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 6);

test.skipIf(lacks("dovecot", "openssl"))(
  `${ROUNDS} kills at random moments lose and repeat nothing`,
  { timeout: 60_000 + ROUNDS * 10_000 },
  async () => {
    const dovecot = await startDovecot();
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    const [posts, stories] = [[], []];
    // Every request finds a new post, so that a kill nearly always has something to lose.
    let isGrowing = true;
    const site = await startSite({
      "/": (_request, response) => {
        if (isGrowing) posts.unshift(`Post${posts.length}`);
        response.writeHead(200, { etag: `"${posts.length}"` }).end(listOf(posts));
      },
    });
    const often = 'schedule="* * * * * *" keep="9000"';
    const home = makeHome(`<server port="${await freePort()}"/>${account.element()}
    <feed id="f" ${often}><web url="${site.url}/"/>${ITEM}</feed>
    <feed id="m" ${often}><mail from="news@"/><item start="^\\* (?<title>.*)"/></feed>`);

    const firstGuids = new Map();
    /** Reads the files as a subscriber would. Half of one would not parse. */
    const look = () => {
      for (const id of ["f", "m"]) {
        for (const { title, guid } of home.items(id)) {
          if (!firstGuids.has(title)) firstGuids.set(title, guid);
          if (firstGuids.get(title) !== guid) throw new Error(`${title} has a second GUID`);
        }
        if (home.has(`feeds/${id}.html`)) expect(home.read(`feeds/${id}.html`)).toMatch(/<\/html>\n$/);
      }
    };

    const moment = fc.noBias(fc.nat(1000));
    for (const delays of fc.sample(fc.tuple(moment, moment), { seed: 1, numRuns: ROUNDS })) {
      const titles = [0, 1, 2].map((n) => `Story${stories.length + n}`);
      stories.push(...titles);
      await account.deliver([mailOf({ text: `* ${titles[0]}\n* ${titles[1]}` }), mailOf({ text: `* ${titles[2]}` })]);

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
    expect((await home.cli("run")).status).toBe(0);
    look();
    expect(home.titles("f").sort()).toEqual(posts.sort());
    expect(home.titles("m").sort()).toEqual(stories.sort());
    for (const { link } of home.items("m")) expect(home.has(`feeds${new URL(link).pathname}`)).toBe(true);
  },
);
