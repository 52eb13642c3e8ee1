import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  accessibilityFaults,
  fitsWidth,
  HOSTILE,
  hasNoBrowser,
  PHONE,
  picture,
  useBrowser,
} from "../support/browser.ts";
import { PNG } from "../support/files.ts";
import { listen } from "../support/servers.ts";
import { siteToken, webWorld } from "../support/web.ts";

const PAGE = "<!doctype html><script>document.title = 1</script>";

const file = (name, content, mimeType = "text/plain") => ({ name, mimeType, buffer: Buffer.from(content) });

/** Runs in the page. */
function bring(element, { how, name, html }) {
  const data = new DataTransfer();
  data.items.add(new File(["some words"], name));
  if (html) for (const type of ["text/html", "text/plain"]) data.setData(type, html);
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  element.dispatchEvent(how === "paste" ? new ClipboardEvent(how, options) : new DragEvent(how, options));
}

describe.skipIf(hasNoBrowser)("attachments", () => {
  const { open } = useBrowser();

  test("are picked, pasted and dropped, say why they fail, and never open as a page", async () => {
    const token = await siteToken({ sub: "5" });
    const site = await listen((_request, _body, response) =>
      response.setHeader("content-type", "text/html").end(
        `<meta name="viewport" content="width=device-width">
         <script src="${world.serviceUrl}/chat.js" data-token="${token}" async></script>`,
      ),
    );
    const world = await webWorld({ isDemo: false, env: { WEB_CHAT_ORIGINS: site.url } });
    const page = await open(site.url, PHONE);
    await page.locator(".launcher").click();
    const chat = page.frameLocator("iframe");
    const box = chat.getByRole("textbox");
    const pick = (...files) => chat.locator("input[type=file]").setInputFiles(files);
    const chips = () =>
      chat.getByRole("list", { name: "Attached files" }).getByRole("listitem").allTextContents();

    await page.route("**/files?name=page.html*", (route) => route.abort());
    await pick(
      file("shot.png", PNG, "image/png"),
      file("page.html", PAGE, "text/html"),
      file("empty.txt", ""),
    );
    await box.evaluate(bring, { how: "paste", name: "picture of cells.png", html: "cells" });
    await box.evaluate(bring, { how: "paste", name: "pasted.txt" });
    await box.evaluate(bring, { how: "drop", name: HOSTILE });
    await expect
      .poll(chips)
      .toEqual([
        "shot.png70 bytes",
        "pasted.txt10 bytes",
        `${HOSTILE}10 bytes`,
        "page.htmlNo connection. Trying again…",
        "empty.txtThat file is empty.",
      ]);
    await box.press("Enter");
    await chat.getByText("A file was not attached").waitFor();
    await picture(page, "attachments-draft");
    const frame = page.frames().at(-1);
    expect(await accessibilityFaults(frame)).toEqual([]);

    for (const name of ["empty.txt", "pasted.txt"]) await chat.getByLabel(`Remove ${name}`).click();
    await chat.getByRole("button", { name: "Send" }).click({ force: true });
    await chat.getByText("A file will be attached when the connection is back").waitFor();
    await page.unrouteAll();
    await frame.evaluate(() => dispatchEvent(new Event("online")));
    await expect.poll(chips).toEqual(["shot.png70 bytes", `${HOSTILE}10 bytes`, "page.html50 bytes"]);
    await frame.evaluate(() => {
      const create = URL.createObjectURL;
      globalThis.blobTypes = [];
      URL.createObjectURL = (blob) => globalThis.blobTypes.push(blob.type) && create(blob);
    });
    await box.press("Enter");

    const log = chat.getByRole("log");
    await expect.poll(() => log.locator("img").evaluate(({ naturalWidth }) => naturalWidth)).toBe(1);
    const downloading = page.waitForEvent("download");
    await log.getByRole("button", { name: /Download\s*page\.html/ }).dblclick();
    const download = await downloading;
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
      "page.html",
      PAGE,
    ]);
    await log.getByRole("button", { name: /View\s*shot\.png/ }).click();
    await chat.getByRole("dialog", { name: "shot.png" }).getByLabel("Close").click();
    expect(await frame.evaluate(() => globalThis.blobTypes)).toEqual([
      "image/png",
      "application/octet-stream",
    ]);
    expect(await world.rows("select from files")).toHaveLength(3);

    await world.rows("delete from files where name = 'page.html'");
    await log.getByRole("button", { name: /Download\s*page\.html/ }).click();
    await log.getByText("That file is not here").waitFor();
    await pick(...Array.from({ length: 11 }, (_, index) => file(`${index}.txt`, "a")));
    await expect
      .poll(async () => (await chips()).slice(-2))
      .toEqual(["9.txt1 byte", "10.txtA message can have at most 10 files."]);
    await picture(page, "attachments-sent");
    expect(await accessibilityFaults(frame)).toEqual([]);
    expect(await fitsWidth(frame)).toBe(true);
  });
});
