/** How the cost grows: with feeds, stored items, time, and the size of a document. */
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN, CSS, feedsOf, freePort, makeHome, measure, median, report, startDaemon, startServer } from "./harness.js";
import { listing, newsletter } from "./pages.js";

const server = await startServer();
const web = (site) => `<web url="${server.address}/${site}"/>${CSS}`;
const times = (count, job) => median(Array.from({ length: count }, job));

const CASES = {
  start() {
    const home = makeHome(feedsOf(3, web));
    const wall = (...args) => times(21, () => measure(process.execPath, ...args).wall);
    const bare = wall("-e", "0");
    const mail = join(home, "mail.eml");
    writeFileSync(mail, newsletter(1, 0.15));
    for (const args of [["--help"], ["check", "--home", home], ["preview", mail]]) {
      const time = wall(BIN, ...args);
      report(args[0], `${time} ms  ${(time / bare).toFixed(1)} × node -e 0`);
    }
  },

  async idle() {
    const table = async () => `<server port="${await freePort()}"/>${feedsOf(100, web, 'schedule="0 0 1 6 *"')}`;
    const [daemon, bare] = [startDaemon(makeHome(await table())), startDaemon(makeHome(await table()), {})];
    while (daemon.refreshes + bare.refreshes < 200) await sleep(200);
    await sleep(60_000);
    const minutes = [];
    while (minutes.length < 3) {
      const before = daemon.cpu();
      await sleep(60_000);
      minutes.push(daemon.cpu() - before);
    }
    report(
      "the daemon, idle after refreshing 100 feeds",
      `${daemon.megabytes()} MB, ${minutes.join(", ")} ms of CPU, minute by minute`,
    );
    report("  without pm2's MALLOC_ARENA_MAX", `${bare.megabytes()} MB`);
    await Promise.all([daemon.stop(), bare.stop()]);
  },

  /** Far enough apart for the daemon to come to rest in between. */
  async lone() {
    const feed = feedsOf(1, (site) => `<web url="${server.address}/${site}"/>`, 'schedule="*/20 * * * * *"');
    const daemon = startDaemon(makeHome(`<server port="${await freePort()}"/>${feed}`));
    const marks = [];
    for (let done = 1; done <= Number(process.env.TURNS ?? 8); done++) {
      while (daemon.refreshes < done) await sleep(100);
      marks.push(daemon.cpu());
      await server.setNewest(1000 + done);
    }
    await sleep(15_000);
    const floor = times(
      9,
      () => measure(process.execPath, join(import.meta.dirname, "floor.js"), server.address, 1).cpu,
    );
    const costs = marks.slice(1).map((mark, at) => mark - marks[at]);
    report(
      "a quiet daemon meets one changed page, auto",
      `${median(costs)} ms  ${(median(costs) / floor).toFixed(2)} × a fresh floor, ${daemon.megabytes()} MB at rest (${costs})`,
    );
    await server.setNewest(1000);
    await daemon.stop();
  },

  async many() {
    const port = await freePort();
    const began = performance.now();
    const daemon = startDaemon(
      makeHome(`<server port="${port}"/>${feedsOf(10_000, web)}<feed id="all"><merge/></feed>`),
    );
    // The first request loads this process's own HTTP client.
    await (await fetch(server.address)).arrayBuffer();
    while (daemon.refreshes < 10) await sleep(100);
    const askWhile = async (isBusy) => {
      const answers = [];
      for (; isBusy(); await sleep(50)) {
        const asked = performance.now();
        await (await fetch(`http://127.0.0.1:${port}/f0.xml`)).arrayBuffer();
        answers.push(performance.now() - asked);
      }
      const at = (share) => Math.round(answers.toSorted((a, b) => a - b)[Math.floor((answers.length - 1) * share)]);
      report("  the server meanwhile", `median ${at(0.5)} ms, 99% within ${at(0.99)} ms, slowest ${at(1)} ms`);
    };
    await askWhile(() => daemon.refreshes < 10_000);
    report(
      "10,000 hourly feeds and their merge, all new at once",
      `${Math.round((performance.now() - began) / 1000)} s`,
    );
    await server.setNewest(1001);
    const [before, until] = [daemon.refreshes, performance.now() + 180_000];
    await askWhile(() => performance.now() < until);
    report(
      "then 3 minutes on schedule, one new item each",
      `${daemon.refreshes - before} refreshes, ${daemon.failures} failures, at most ${daemon.peakMegabytes()} MB`,
    );
    await server.setNewest(1000);
    await daemon.stop();
  },

  stored() {
    execSync("npx vitest run --config bench/vitest.config.js stored", { stdio: "inherit" });
  },

  size() {
    for (const [name, make, item] of [
      ["page.html", (scale) => listing(1, 100_000, scale), ""],
      ["mail.eml", (scale) => newsletter(1, scale), '<item auto="true"/>'],
    ]) {
      const costs = [1, 10, 100].map((scale) => {
        const job = () => {
          const home = makeHome(feedsOf(1, () => `<file path="${name}" url="https://example.org/"/>${item}`));
          writeFileSync(join(home, "config", name), make(scale));
          return measure(
            process.execPath,
            "--import",
            `data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))`,
            BIN,
            "run",
            "--home",
            home,
          );
        };
        const { cpu, stdout } = job();
        return `${Math.round(make(scale).length / 1000)} KB: ${cpu} ms, ${Math.round(Number.parseInt(stdout, 10) / 1024)} MB`;
      });
      report(`run on one ${name}, start-up included`, costs.join(" | "));
    }
  },

  async soak() {
    const unreliable = (site) => `<web url="${server.address}/${site}?unreliable"/>${site % 2 ? CSS : ""}`;
    const daemon = startDaemon(
      makeHome(`<server port="${await freePort()}"/>${feedsOf(100, unreliable, 'schedule="* * * * * *"')}`),
    );
    for (let mark = 2500; mark <= 20_000; mark += 2500) {
      while (daemon.refreshes < mark) await sleep(100);
      report(
        `soak, ${mark} refreshes, ${daemon.failures} failed`,
        `${daemon.megabytes()} MB, ${daemon.files()} files, ${daemon.threads()} threads`,
      );
    }
    await daemon.stop();
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES)) await CASES[name]();
server.stop();
