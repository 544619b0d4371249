import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, MB } from "../../src/model/limits.ts";
import { readClocks, TICK } from "../../src/worker/clocks.ts";
import { Deadline } from "../../src/worker/deadline.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { runAll, workersWith } from "../support/runs.ts";
import { ITEM } from "../support/watched-site.ts";
import { listOf, startSite } from "../support/web.ts";

const RUNAWAY = 'regex="(a+)+b"';
const WORD = "a".repeat(60);

test("a pattern is charged for work, a script for waiting too, and each deadline only for its own time", () => {
  const deadline = new Deadline(LIMITS);
  deadline.start(5);
  deadline.at({ file: "f.xml", line: 3, column: 1 });
  expect(deadline.check({ awake: 0, work: 0 })).toBeUndefined();
  expect(deadline.check({ awake: 60_000, work: 4000 })).toBeUndefined();
  expect(deadline.check({ awake: 70_000, work: 5001 })).toEqual({ seconds: 5, line: 3, inScript: false });
  deadline.start(10, { file: "f.xml", line: 4, column: 1 });
  expect(deadline.check({ awake: 70_100, work: 5001 })).toBeUndefined();
  expect(deadline.check({ awake: 80_101, work: 5001 })).toEqual({ seconds: 10, line: 4, inScript: true });
  deadline.stop();
  expect(deadline.check({ awake: 100_000, work: 100_000 })).toBeUndefined();
  expect(deadline.check({ awake: 200_000, work: 200_000 })).toBeUndefined();
});

test.each([
  [0, 5],
  [100_000, 5],
  [MB, 10],
  [20 * MB, 105],
])("a text of %i characters is given %i s", (length, seconds) => {
  const deadline = new Deadline(LIMITS);
  deadline.startForText(length);
  deadline.check({ awake: 0, work: 0 });
  expect(deadline.check({ awake: 1e6, work: 1e6 }).seconds).toBe(seconds);
});

test("a pause of the machine counts as two ticks on both clocks", () => {
  const before = readClocks();
  const now = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
  const after = readClocks();
  now.mockRestore();
  expect(after.awake - before.awake).toBeCloseTo(2 * TICK);
  expect(after.work - before.work).toBeLessThan(2 * TICK + 1);
  readClocks();
});

test("a pattern uses up none of its time while the process gets no processor", async () => {
  const home = makeHome(`<feed id="f"><file path="p.html"/><item ${RUNAWAY}/></feed>`, { "config/p.html": WORD });
  const usage = vi.spyOn(process, "cpuUsage").mockReturnValue(process.cpuUsage());
  onTestFinished(() => usage.mockRestore());
  const run = runAll(home, workersWith({ patternSeconds: 0.1 }));
  expect(await Promise.race([run, sleep(8 * TICK, "running")])).toBe("running");
  usage.mockRestore();
  expect(await run).toContain("ran for the limit of 0.1 s");
});

test("a runaway pattern is stopped and named, and other feeds do not wait for it", async () => {
  // The page comes second, so its job finds the first thread taken.
  const site = await startSite({ "/": (_, response) => setTimeout(() => response.end(listOf("A")), 100) });
  const home = makeHome(
    `<feed id="slow"><file path="p.html"/><item ${RUNAWAY}/></feed><feed id="f"><web url="${site.url}/"/>${ITEM}</feed>`,
    { "config/p.html": listOf(WORD) },
  );
  expect(await runAll(home, workersWith({ patternSeconds: 2 }))).toMatch(
    /^f: 1 new.*\nslow: failed: .*config\/feeds.xml:2 ran for the limit of 2 s/,
  );
});

test("a runaway rule is named, with the limit for the size of its item", async () => {
  const home = makeHome(`<feed id="f"><file path="p.html"/>${ITEM}\n<exclude ${RUNAWAY}/></feed>`, {
    "config/p.html": listOf({ title: WORD, text: "word ".repeat(250) }),
  });
  const workers = workersWith({ patternSeconds: 0.25, patternSecondsPerMegabyte: MB / 1000 });
  expect(await runAll(home, workers)).toMatch(/feeds.xml:3 ran for the limit of 1.25 s/);
});

test("a mail whose pattern runs away is published whole", async () => {
  const home = makeHome(`<feed id="f"><file path="m.eml"/><item ${RUNAWAY}/></feed>`, {
    "config/m.eml": mailOf({ text: WORD }),
  });
  expect(await runAll(home, workersWith({ patternSeconds: 0.6 }))).toContain("published whole");
  expect(home.titles()).toEqual(["An issue"]);
});

test("a mail with megabytes of base64 in its text is read", async () => {
  const home = makeHome('<feed id="f"><file path="m.eml"/></feed>', {
    "config/m.eml": mailOf({ text: `The dump follows.\n\n${"QUJD".repeat(2 * MB)}` }),
  });
  expect(await home.refresh()).not.toContain("published whole");
  expect(home.published().includes("The dump follows.")).toBe(true);
});
