import { expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { newsboatIn } from "../support/newsboat.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { listOf, startSite } from "../support/web.ts";

const terms = (days) =>
  `<title>Terms</title><main><p>You may cancel your order within ${days} days of delivery.</p></main>`;
const lamp = (price) =>
  `<script type="application/ld+json">{"@type": "Product", "name": "Desk lamp", "offers": {"price": ${price}, "priceCurrency": "EUR"}}</script>`;

test.skipIf(lacks("dovecot", "openssl", "newsboat"))(
  "under the daemon, a clause, a price and a keyword reach newsboat, with one push for each new item",
  async () => {
    const pages = { "/terms": terms(30), "/lamp": lamp(49), "/news": listOf("SQLite is small", "Sheep are calm") };
    const [dovecot, site, service, port] = [
      await startDovecot(),
      await startSite(pages),
      await startSite({ "*": "ok" }),
      await freePort(),
    ];
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    await account.deliver(mailOf({ subject: "SQLite weekly 1" }));
    const often = 'schedule="* * * * * *"';
    const notify = `<notify url="${service.url}/topic" format="ntfy"/>`;
    const home = makeHome(`<server port="${port}"/>${account.element()}
      <feed id="terms" ${often}><web url="${site.url}/terms"/><watch/>${notify}</feed>
      <feed id="lamp" ${often}><web url="${site.url}/lamp"/><watch/><include field="price" below="40"/>${notify}</feed>
      <feed id="news" ${often}><web url="${site.url}/news"/><item css="li"/></feed>
      <feed id="letters" ${often}><mail from="news@"/></feed>
      <feed id="radar" schedule="0 0 1 1 *"><merge/><include>SQLite</include>${notify}</feed>`);
    await home.daemon();
    await until(() => home.titles("radar").length === 2 && home.has("feeds/lamp.xml") && home.has("feeds/terms.xml"));
    const newsboat = newsboatIn(
      home,
      ["terms", "lamp", "radar"].map((id) => `http://127.0.0.1:${port}/${id}.xml`),
    );
    expect(await newsboat.readNew()).toEqual([
      "SQLite is small",
      "SQLite weekly 1",
      "Terms: You may cancel your order within 30 days of delivery.",
    ]);
    expect(service.requests).toEqual([]);

    Object.assign(pages, {
      "/terms": terms(14),
      "/lamp": lamp(39),
      "/news": listOf("SQLite is fast", "Goats climb", "SQLite is small"),
    });
    await account.deliver(mailOf({ subject: "SQLite weekly 2" }));
    await until(() => service.requests.length >= 4);
    const pushed = Date.now();
    await until(() => ["terms", "lamp", "news", "letters"].every((id) => home.state(id).lastRun > pushed + 1000));
    const news = ["Desk lamp: €49 → €39", "SQLite is fast", "SQLite weekly 2", "Terms: 30 days → 14 days"];
    expect(await newsboat.readNew()).toEqual(news);
    expect(service.requests.map(({ body }) => body.split("\n")[0]).sort()).toEqual(news);
  },
);
