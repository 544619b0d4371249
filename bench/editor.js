/** Times the editor's answer to a keystroke, in a feed that has run, with few and many feeds around it. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, makeHome, measure, median, report, startEditor, startServer } from "./harness.js";

const KEYSTROKES = 20;
const ITEM = '<item css="article.post">';

/** What is typed over the first feed's `<item>`, and whether the answer is as it should be. */
const EDITS = {
  "a letter": [(n) => `<item css="article.post, .a${n}">`, ({ result }) => result.shown === 50],
  "a new line": [(n) => "\n".repeat(n) + ITEM, ({ result }) => result.shown === 50],
  "a mistake": [(n) => `<item css="article.post[a${n}">`, ({ mistakes, sample }) => mistakes.length === 1 && sample],
  "broken XML": [(n) => `<item css="article.post" a${n}>`, ({ mistakes }) => mistakes.length === 1],
};

const site = await startServer();
const feedOf = (n) => `
  <feed id="f${n}" title="Site ${n}">
    <web url="${site.address}/${n}"/>
    ${ITEM}<field name="title" css="h2"/></item>
  </feed>`;
const feeds = Array.from({ length: 1000 }, (_, n) => feedOf(n));

await time("1 feed", makeHome(feeds[0]));
await time("1,000 feeds in one file", makeHome(feeds.join("")));
const spread = makeHome(feeds[0]);
for (let n = 1; n < feeds.length; n++) writeFileSync(join(spread, `config/f${n}.xml`), `<feeds>${feeds[n]}</feeds>`);
await time("1,000 files", spread);
site.stop();

async function time(table, home) {
  measure(process.execPath, BIN, "run", "f0", "--home", home);
  const saved = readFileSync(join(home, "config/feeds.xml"), "utf8");
  const editor = await startEditor(home);
  try {
    for (const [edit, [typed, isRight]] of Object.entries(EDITS)) {
      const press = async (n) => {
        const { wait, answer } = await editor.tryOut(saved.replace(ITEM, typed(n)));
        if (!isRight(answer)) throw new Error(`${edit} was answered with ${JSON.stringify(answer).slice(0, 500)}`);
        return wait;
      };
      // These warm it up.
      for (let n = 0; n < KEYSTROKES; n++) await press(n);
      const [before, waits] = [editor.cpu(), []];
      for (let n = KEYSTROKES; n < 2 * KEYSTROKES; n++) waits.push(await press(n));
      const cpu = (editor.cpu() - before) / KEYSTROKES;
      report(`${table}: ${edit}`, `${Math.round(median(waits))} ms, and ${Math.round(cpu)} ms of CPU time`);
    }
  } finally {
    editor.stop();
  }
}
