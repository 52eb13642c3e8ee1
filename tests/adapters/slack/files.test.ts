import { webApi } from "@slack/bolt";
import { expect, test } from "vitest";
import { fetchFile } from "../../../adapters/common/download.ts";
import { clientOptions } from "../../../adapters/slack/api.ts";
import { download, slackHosts } from "../../../adapters/slack/files.ts";
import { readMessage } from "../../../adapters/slack/reading/message.ts";
import { fakeSlack } from "../../support/fake-slack.ts";
import { listen } from "../../support/servers.ts";

const HTML = { "content-type": "text/html" };

async function downloads() {
  const slack = await fakeSlack();
  const client = new webApi.WebClient(slack.env.SLACK_BOT_TOKEN, clientOptions(slack.env));
  const fetched = (file) =>
    download(client, slack.env, readMessage({ files: [file] }, []).files[0]).then(
      ({ name, bytes }) => `${name}: ${bytes}`,
      ({ message }) => message,
    );
  return { file: slack.file, fetched };
}

/** Another host, which notes the tokens that it is sent. */
async function otherHost(answer = (_request, response) => response.end("theirs")) {
  const tokens = [];
  const { url } = await listen((request, _body, response) => {
    tokens.push(request.headers.authorization);
    answer(request, response);
  });
  return { url, tokens };
}

test("a PDF, a file behind a redirect and a canvas are fetched", async () => {
  const { file, fetched } = await downloads();
  expect(await fetched(file("a.pdf", "%PDF"))).toBe("a.pdf: %PDF");
  expect(await fetched({ id: "a.pdf", file_access: "check_file_info" })).toBe("a.pdf: %PDF");
  expect(await fetched(file("b.log", "grid", { redirectsTo: "/origin/b.log" }))).toBe("b.log: grid");
  const canvas = file("c", "<h1>Steps</h1><ol><li>Open <b>Billing</b></li></ol>", { headers: HTML });
  expect(await fetched({ ...canvas, title: "Repro", mimetype: "application/vnd.slack-docs" })).toBe(
    "Repro.txt: Steps\n1. Open Billing",
  );
});

test("a sign-in page is not a file, but a page that was attached is", async () => {
  const { file, fetched } = await downloads();
  const refusal = "the platform sent its sign-in page instead";
  expect(await fetched(file("a.png", "<html>", { headers: HTML }))).toBe(refusal);
  expect(await fetched(file("b.pdf", "%PDF", { redirectsTo: "/sign-in" }))).toBe(refusal);
  expect(await fetched(file("c.html", "<p>mine", { redirectsTo: "/sign-in" }))).toBe(refusal);
  expect(await fetched(file("d.html", "<p>mine", { headers: HTML }))).toBe("d.html: <p>mine");
  const headers = { ...HTML, "content-disposition": 'attachment; filename="e"' };
  expect(await fetched(file("e", "<p>mine", { headers, redirectsTo: "/origin/e" }))).toBe("e: <p>mine");
});

test("a redirect to another host is not followed, and nor is an endless or a broken one", async () => {
  const { file, fetched } = await downloads();
  const other = await otherHost();
  expect(await fetched(file("a", "", { redirectsTo: other.url }))).toMatch(
    /redirected to .* don't fetch from/,
  );
  expect(other.tokens).toEqual([]);
  expect(await fetched(file("b", "", { redirectsTo: "/download/b" }))).toMatch(/too often/);
  expect(await fetched(file("c", "", { redirectsTo: "http://[" }))).toMatch(/no valid address/);
});

test("once a redirect has left the trusted hosts, the token is not sent again", async () => {
  const home = await otherHost((request, response) =>
    request.url === "/" ? response.writeHead(302, { location: away.url }).end() : response.end("bytes"),
  );
  const away = await otherHost((_, response) => response.writeHead(307, { location: `${home.url}/x` }).end());
  const follows = ({ origin }) => (origin === home.url ? "with the token" : "without it");
  const { bytes } = await fetchFile(home.url, "secret", { name: "a" }, { follows, mayBePage: () => false });
  expect([`${bytes}`, home.tokens, away.tokens]).toEqual([
    "bytes",
    ["Bearer secret", undefined],
    [undefined],
  ]);
});

test.each([
  ["https://files.slack.com/files-pri/a", "with the token"],
  ["https://files-origin.slack.com/files-pri/a", "with the token"],
  ["https://acme.slack.com/?redir=a", "without it"],
  ["https://slack.com/api/auth.revoke", "without it"],
  ["https://slack-files.com/a", "without it"],
  ["http://files.slack.com/a", null],
  ["https://files.slack.com:8443/a", null],
  ["https://files.slack.com.example.test/a", null],
  ["https://files.notslack.com/a", null],
  ["https://files.slack.com@example.test/a", null],
])("the rule for %s is: %s", (url, rule) => {
  expect(slackHosts("https://slack.com/api/")(new URL(url))).toBe(rule);
});
