import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { MB, secondsFor } from "../../src/model/limits.ts";
import { readClocks, TICK } from "../../src/worker/clocks.ts";
import { Watch } from "../../src/worker/watch.ts";
import { makeHome, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const SCRIPTED = `<feed id="f"><file path="p.html"/>${ITEM}<script src="s.js"/></feed>`;

test("a pattern is charged for work, a script for waiting too, and each deadline only for its own time", () => {
  const watch = new Watch();
  watch.start(5);
  watch.at({ file: "f.xml", line: 3, column: 1 });
  expect(watch.check({ awake: 0, work: 0 })).toBeUndefined();
  expect(watch.check({ awake: 60_000, work: 4000 })).toBeUndefined();
  expect(watch.check({ awake: 70_000, work: 5001 })).toEqual({ seconds: 5, line: 3, inScript: false });
  watch.start(10, { file: "f.xml", line: 4, column: 1 });
  expect(watch.check({ awake: 70_100, work: 5001 })).toBeUndefined();
  expect(watch.check({ awake: 80_101, work: 5001 })).toEqual({ seconds: 10, line: 4, inScript: true });
  watch.stop();
  expect(watch.check({ awake: 100_000, work: 100_000 })).toBeUndefined();
  expect(watch.check({ awake: 200_000, work: 200_000 })).toBeUndefined();
});

test("a long gap between two readings of the clocks counts as a short one", async () => {
  const before = readClocks();
  await sleep(8 * TICK);
  const after = readClocks();
  expect(after.awake - before.awake).toBeCloseTo(2 * TICK);
  expect(after.work - before.work).toBeLessThan(2 * TICK + 1);
});

test("the allowance grows with the input", () => {
  expect([0, 100_000, MB, 20 * MB].map(secondsFor)).toEqual([5, 5, 10, 105]);
});

test("a pattern that is given only a sliver of the processor's time is not stopped", async () => {
  const site = await startSite({ "/": `${"a".repeat(23)} Story` });
  const home = makeHome(`<feed id="f"><web url="${site.url}/"/><item regex="(?:a+)+b|Story"/></feed>`);
  const run = home.spawn("run");
  await until(() => site.requests.length > 0);
  while (run.child.exitCode === null && run.child.kill("SIGSTOP")) {
    await sleep(900);
    run.child.kill("SIGCONT");
    await sleep(60);
  }
  await run.ended;
  expect([run.stderr, home.titles()]).toEqual([expect.not.stringContaining("limit"), ["Story"]]);
});

test("a script outlasts a pause that is longer than its limit", async () => {
  const home = makeHome(SCRIPTED, {
    "config/p.html": listOf("A"),
    "config/s.js": `import { writeFileSync } from "node:fs";
      import { setTimeout as sleep } from "node:timers/promises";
      export async function filter(item) {
        await sleep(300);
        writeFileSync("paused", "");
        process.kill(process.pid, "SIGSTOP");
        for (let step = 0; step < 5; step++) await sleep(100);
        return item;
      }`,
  });
  const run = home.spawn("run");
  await until(() => home.has("paused"));
  await sleep(10_500);
  await until(() => !run.child.kill("SIGCONT"));
  expect(home.titles()).toEqual(["A"]);
});

test("a script that waits for ever is stopped", async () => {
  const home = makeHome(SCRIPTED, {
    "config/p.html": listOf("A"),
    "config/s.js": "export const filter = () => new Promise(() => {})",
  });
  expect(await home.refresh()).toMatch(/the script at .*feeds.xml:2 ran for the limit of 10 s/);
});

test("a runaway on a larger page or item is told the limit that applied to it", async () => {
  const RUNAWAY = 'regex="(a+)+b"';
  const home = makeHome(
    `<feed id="pattern"><file path="p.html"/><item ${RUNAWAY}/></feed>
     <feed id="rule"><file path="p.html"/>${ITEM}<exclude ${RUNAWAY}/></feed>`,
    { "config/p.html": listOf({ title: "a".repeat(60), text: "word ".repeat(50_000) }) },
  );
  expect(await home.refresh()).toMatch(/:2 ran for the limit of 6 s.*\n.*:3 ran for the limit of 6 s/);
});

test("a mail with megabytes of base64 in its text is read", async () => {
  const home = makeHome('<feed id="f"><file path="m.eml"/></feed>', {
    "config/m.eml": mailOf({ text: `The dump follows.\n\n${"QUJD".repeat(2 * MB)}` }),
  });
  expect(await home.refresh()).not.toContain("published whole");
  expect(home.published().includes("The dump follows.")).toBe(true);
});
