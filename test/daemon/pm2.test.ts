import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { makeHome, ROOT, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { newsboatIn } from "../support/newsboat.ts";
import { freePort } from "../support/ports.ts";
import { lacks } from "../support/tools.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

test.skipIf(lacks("dovecot", "openssl", "newsboat"))(
  "under pm2, a page and a mailbox reach newsboat, each item once",
  async () => {
    const [dovecot, site, port] = [await startDovecot(), await startSite({ "/": listOf("A", "B") }), await freePort()];
    onTestFinished(() => dovecot.stop());
    const account = dovecot.account();
    await account.deliver(mailOf({ text: "* One\n* Two" }));
    const home = makeHome(`<server port="${port}" token="t0ken"/>${account.element()}
    <feed id="f" schedule="* * * * * *"><web url="${site.url}/"/>${ITEM}</feed>
    <feed id="m" schedule="* * * * * *"><mail from="news@"/><item start="^\\* (?<title>.*)"/></feed>`);

    const env = {
      PM2_HOME: mkdtempSync("/tmp/pm2-"),
      PM2_DISCRETE_MODE: "true",
      PM2_DISABLE_VERSION_CHECK: "true",
      INFOSCRAPER_HOME: home.root,
    };
    const pm2 = async (...args) =>
      (await promisify(execFile)(`${ROOT}/node_modules/.bin/pm2`, args, { cwd: ROOT, env: { ...process.env, ...env } }))
        .stdout;
    onTestFinished(async () => {
      await pm2("kill");
      rmSync(env.PM2_HOME, { recursive: true });
    });
    await pm2("start", "ecosystem.config.js");
    await until(() => home.titles("m").length === 2 && home.titles().length === 2 && home.has("feeds/index.opml"));
    await until(() => ["/f.xml", "/m.xml"].every((file) => home.read("feeds/index.opml").includes(file)));

    const newsboat = newsboatIn(home);
    await newsboat.run("-i", `${home.feeds}/index.opml`);
    expect(home.read("newsboat/urls").match(/http\S+/g)).toEqual(
      ["f", "m", "status"].map((id) => `http://127.0.0.1:${port}/t0ken/${id}.xml`),
    );
    expect(await newsboat.readNew()).toEqual(["A", "B", "One", "Two"]);

    await pm2("restart", "infoscraper");
    const restarted = Date.now();
    await until(() => home.state("m").lastRun > restarted && home.state("f").lastRun > restarted);
    expect(await newsboat.readNew()).toEqual([]);

    await account.deliver(mailOf({ text: "* Three" }));
    await until(() => home.titles("m").length === 3);
    expect(await newsboat.readNew()).toEqual(["Three"]);
    expect((await account.flags()).flat()).not.toContain("\\Seen");

    await pm2("stop", "infoscraper");
    expect(JSON.parse(await pm2("jlist"))[0].pm2_env).toMatchObject({
      status: "stopped",
      exit_code: 0,
      restart_time: 1,
    });
  },
);
