import { describe, expect, test } from "vitest";
import { hashOf } from "../../src/base/hash.ts";
import { makeHome } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";

const ID = "<same@example.org>";
const [MONDAY, TUESDAY] = ["Mon, 4 Mar 2024 08:00:00 +0000", "Tue, 5 Mar 2024 08:00:00 +0000"];
const mail = (more = {}) => mailOf({ "Message-ID": ID, Date: MONDAY, subject: "Issue 1", text: "Frost", ...more });

async function afterMails(mails, { patterns = "", attributes = "" } = {}) {
  const home = makeHome(`<feed id="f" ${attributes}><file path="mail.eml"/>${patterns}</feed>`);
  for (const each of mails) {
    home.write("config/mail.eml", each);
    await home.refresh();
  }
  return home;
}

describe("a known Message-ID", () => {
  const attached = `--b\nContent-Type: message/rfc822\n\n${mail().replaceAll("\r", "")}--b--`;
  const forward = { "Message-ID": "<mum@example.com>", "Content-Type": "multipart/mixed; boundary=b", text: attached };

  test.each([
    ["with another subject and text", { subject: "Issue 10", text: "Thaw" }, 2],
    ["with another date and text", { Date: TUESDAY, text: "Thaw" }, 2],
    ["sent again with its text", { Date: TUESDAY, subject: "In case you missed it" }, 1],
    ["through a list", { subject: "[garden] Issue 1", text: "Frost\n\nThe garden list" }, 1],
    ["through a filter", { subject: "EXTERNAL: Issue 1", text: "Take care.\n\nFrost" }, 1],
    ["in a forward", { ...forward, subject: "Fwd: Issue 1", Date: TUESDAY }, 1],
  ])("%s", async (_, second, count) => {
    const home = await afterMails([mail(), mail(second), mail(), mail(second)]);
    expect(home.items()).toHaveLength(count);
    expect(home.items().at(-1)).toMatchObject({
      title: "Issue 1",
      description: "<p>Frost</p>",
      guid: expect.stringContaining(hashOf("f", hashOf("mail", hashOf(ID)))),
    });
  });

  test("of the second mail, through a list, is that mail", async () => {
    const second = { subject: "Issue 2", text: "Thaw" };
    const home = await afterMails([mail(), mail(second), mail({ subject: "[garden] Issue 2", text: "Thaw\n\nBye" })]);
    expect(home.titles()).toEqual(["Issue 2", "Issue 1"]);
  });

  test("of a mail in which the patterns found nothing hides no later one", async () => {
    const home = await afterMails([mail(), mail({ Date: TUESDAY, text: "* Gardener wanted" })], {
      patterns: '<item start="^\\* (?<title>.*)"/>',
      attributes: 'empty="ok"',
    });
    expect(home.titles()).toEqual(["Gardener wanted"]);
  });

  test("leaves each mail its own page and files", async () => {
    const withChart = (subject) =>
      mail({
        subject,
        "Content-Type": "multipart/related; boundary=b",
        text: `--b\nContent-Type: text/html\n\n<p>On ${subject}</p><img src="cid:c" width="300">\n--b\nContent-Type: image/png\nContent-ID: <c>\n\n${subject} chart\n--b--`,
      });
    const home = await afterMails([withChart("Frost"), withChart("Thaw")]);
    const read = (url) => home.read(url.replace("http://127.0.0.1:8480", "feeds"));
    expect(home.items().map(({ link }) => /<p>On \w+/.exec(read(link))[0])).toEqual(["<p>On Thaw", "<p>On Frost"]);
    expect(home.items().map(({ description }) => read(/src="(.*?)"/.exec(description)[1]))).toEqual([
      "Thaw chart",
      "Frost chart",
    ]);
  });
});
