import { expect, test } from "vitest";
import { htmlIssue } from "./mails.ts";

const mail = { recipientNames: ["Zoë Mary O'Dell", "山田 太郎"] };

test.for([
  ["Zoë O'Dell, your week", "Your week"],
  ["Hi ZOE O’DELL, it froze.", "Hi, it froze."],
  ["Your week, Zoë M. O'Dell!", "Your week!"],
  ["Made for O'Dell, Zoë Mary", "Made for [hidden]"],
  ["Zoë Mary O'Dell's plot", "[hidden]'s plot"],
  ["Zoë O'Dell, Zoë O'Dell, wake up", "[hidden], [hidden], wake up"],
  ["Zoë O'Dell", "[hidden]"],
  ["こんにちは山田太郎様", "こんにちは[hidden]様"],
  ["Zoë Marsh, Tom O'Dell and Zoë O'Dellinger", "Zoë Marsh, Tom O'Dell and Zoë O'Dellinger"],
])("%s reads %s", ([written = "", read]) => {
  const issue = htmlIssue(`<p>${written}</p>`, mail);
  expect(issue.tidy({ title: written }).title).toBe(read);
  expect(issue.html).toBe(`<p>${read}</p>`);
});

test.for([
  ["<p>Dear <b>Zoë</b> <i>O'</i>Dell,</p>", "<p>Dear,</p>"],
  ["<p><b>Zoë O'Dell</b>, it <i>froze</i></p>", "<p>It <i>froze</i></p>"],
  ["<p>For Zoë<br>O'Dell only</p>", "<p>For<br>[hidden] only</p>"],
  [
    '<img src="https://example.com/a.png" alt="Card of Zoë O\'Dell">',
    '<p><img src="https://example.com/a.png" alt="Card of [hidden]"></p>',
  ],
])("the name goes from markup: %s", ([written = "", read]) => {
  expect(htmlIssue(written, mail).html).toBe(read);
});

test.for([
  ["a?id=4&for=Zo%C3%AB%20O%27Dell", "a?id=4"],
  ["a?fname=Zo%C3%AB&lname=O%27Dell&name=leeks", "a?name=leeks"],
  ["for/zoe-odell/offer", undefined],
])("the name goes from the link %s", ([written, left]) => {
  const { link } = htmlIssue("", mail).tidy({ link: `https://example.com/${written}` });
  expect(link).toBe(left && `https://example.com/${left}`);
});
