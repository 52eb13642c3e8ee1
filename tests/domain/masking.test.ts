import fc from "fast-check";
import { expect, test } from "vitest";
import { readMessage } from "../../adapters/slack/reading/message.ts";
import { readMessage as readTeamsMessage } from "../../adapters/teams/reading/message.ts";
import { maskSecrets } from "../../src/domain/secrets.ts";

/** Adds the check digit, so that only its issuer, length or place can tell the number from a card. */
function checked(digits) {
  const sum = [...digits].reverse().reduce((total, digit, place) => {
    const value = Number(digit) * (place % 2 === 0 ? 2 : 1);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return digits + ((10 - (sum % 10)) % 10);
}

const inFours = (digits, gap = " ") => digits.match(/.{1,4}/g).join(gap);
const fullWidth = (text) => text.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit)));
const VISA = "4012888888881881";
const MASKED = "[card ending 1881]";

test.each([
  [`_${inFours(VISA)}_ and _${VISA}_`, `_${MASKED}_ and _${MASKED}_`],
  [`*${inFours(VISA, "* *")}*`, `*${MASKED}*`],
  [`カード${fullWidth(inFours(VISA, "\u3000"))}です`, `カード${MASKED}です`],
  ["4012 8888\n8888 1881", MASKED],
  ["40 12 88 88 88 88 18 81, thanks", `${MASKED}, thanks`],
  ["40128888 88881881", MASKED],
  [`Visa${inFours(VISA)}exp 12/29`, `Visa${MASKED}exp 12/29`],
  [`${VISA}\n${VISA}`, `${MASKED}\n${MASKED}`],
  [`17,${VISA},https://example.com/a,${VISA}`, `17,${MASKED},https://example.com/a,${MASKED}`],
  [`<tel:${VISA}|${inFours(VISA)}>`, `<tel:${MASKED}|${MASKED}>`],
  ...["?card_number=", "?a=1&cc=", "?card[number]=", "#PAN=", ";"].map((lead) => [
    `https://example.com/pay${lead}${VISA}`,
    `https://example.com/pay${lead}${MASKED}`,
  ]),
  ...["/", ", ", " | ", "</b> <b>", "&nbsp;", '</td><td class="g">', '","', ") (", "\n> ", "+", "%20"].map(
    (gap) => [`my card: ${inFours(VISA, gap)}.`, `my card: ${MASKED}.`],
  ),
  [`visa${VISA}exp1228`, `visa${MASKED}exp1228`],
  [`x.example/?d=n%3D${VISA}&q=my+${VISA}`, `x.example/?d=n%3D${MASKED}&q=my+${MASKED}`],
  ["3782/822463/10005", "[card ending 0005]"],
  ...["Bearer [", "Bearer {{", "<b>Bearer</b> ", "| Bearer | ", "?h=Bearer+", "?access_token="].map(
    (lead) => [`${lead}abcDEF123456ghiJKL789`, `${lead}[secret]`],
  ),
  ["Bearer <abcDEF123456ghiJKL789>", "Bearer <[secret]>"],
  ["?Authorization=Bearer%20abcDEF123456&pwd=hunter2", "?Authorization=Bearer%20[secret]&pwd=[secret]"],
  [`12/27.${VISA}`, `12/27.${MASKED}`],
  ["4012 88888888 1881 12/27 or 40128888-88881881", `${MASKED} 12/27 or ${MASKED}`],
  ["postgres://app:1234#abc@db", "postgres://app:[secret]@db"],
  ["3782 822463 10005 or 3056 930902 5904", "[card ending 0005] or [card ending 5904]"],
  ["6205 5000 0000 0000 004", "[card ending 0004]"],
  ["postgres://app:hunter2@db:5432/shop", "postgres://app:[secret]@db:5432/shop"],
  ["redis://:p@ss!@cache, ask bo@example.com", "redis://:[secret]@cache, ask bo@example.com"],
  ["mongodb+srv://bo@example.com:a/b#c@cluster/x", "mongodb+srv://bo@example.com:[secret]@cluster/x"],
  ["<amqp://a:12345@mq|amqp://a:12345@mq>", "<amqp://a:[secret]@mq|amqp://a:[secret]@mq>"],
  [
    "<https://a:pw@example.com/x|a:pw@example.com/x>",
    "<https://a:[secret]@example.com/x|a:[secret]@example.com/x>",
  ],
  ["jdbc:mysql://db/shop?user=a&password=pw&ssl=1", "jdbc:mysql://db/shop?user=a&password=[secret]&ssl=1"],
  ['-H "Authorization: Bearer abc123"', '-H "Authorization: Bearer [secret]"'],
  ['{"authorization":"bearer correct-horse-battery"}', '{"authorization":"bearer [secret]"}'],
  ["Authorization: Basic Ym86aHVudGVyMg==", "Authorization: Basic [secret]"],
  ["I sent Bearer 9fK2-x7Qm.Lp0.", "I sent Bearer [secret]."],
  ["my bearer token is `qWeRtYuIoPaS`", "my bearer token is `[secret]`"],
  [`_xoxb-${"1a".repeat(8)}`, "_[secret]"],
])("%j is masked as %j", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test.each([
  ...["35", "86", "49", "01"].map((start) => `my phone is ${checked(`${start}328104567123`)}`),
  `${checked("49328104567123")} 2`,
  `IMEISV ${checked("353281045671230")}`,
  ...["400", "501", "690"].map((start) => `barcode ${checked(`${start}638133393`)}`),
  `carton ${checked("5012345678901")}, pallet ${checked("40123456789012345")}`,
  `at ${checked("2026031409301")} or ${checked("180012345678901")}`,
  `order ${checked("700012345678901")}, ORD-2026-${VISA}, invoice_${VISA}.pdf, 403-1234567-1234561`,
  `https://example.com/orders/${VISA} and example.com/t/${inFours(VISA, "-")}?ean=${checked("400638133393")}`,
  `0.${VISA} and 4012.8888 8888.1881`,
  `1200, ${inFours(VISA, ", ")}`,
  "http://localhost:3000#/users/bo@example.com",
  `DE44 ${inFours(VISA)} 00`,
  `1200\n${inFours(VISA, "\n")}\n3400`,
  "http://example.com:8080/@bo, https://example.com:443?to=bo@example.com, ssh://git@example.com:22/a",
  '{"url":"http://db:5432","owner":"bo@example.com"}',
  "Authorization: Bearer [secret] or Bearer {{ACCESS_TOKEN}}",
  "I hate to be the bearer of bad news",
  "Bearer authentication, bearer token-based sign-in, Bearer OAuth2.0, bearer responsibilities",
  "Send the Authorization: Bearer header, as Authorization: Bearer YOUR_ACCESS_TOKEN or Bearer <token>",
])("%j is kept", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test.each([
  ["<tel:4012-8888|4012-8888>-8888-1881", MASKED],
  ["<https://a:pw@example.com|a:pw@example.com>", "https://a:[secret]@example.com"],
  ["<ftp://a:pw@example.com/x|a:pw@example.com/x>", "ftp://a:[secret]@example.com/x"],
  ["mysql://a:<mailto:pw@example.com|pw@example.com>/x", "mysql://a:[secret]@example.com/x"],
])("Slack's %j is stored as %j", (text, masked) => {
  expect(maskSecrets(readMessage({ text }, []).text)).toBe(masked);
});

test.each([
  ['<a href="tel:40128888">4012 8888</a>&nbsp;8888 <i>1881</i>', MASKED],
  ['<a href="https://a:pw@example.com">a:pw@example.com</a>', "https://a:[secret]@example.com"],
])("Teams' %j is stored as %j", (text, masked) => {
  expect(maskSecrets(readTeamsMessage({ text }).content.text)).toBe(masked);
});

test("a card of any issuer is masked in any spacing and markup, and the words around it stay", () => {
  const issuer = fc.constantFrom(
    ...["4", "51", "55", "2221", "2200", "6011", "65", "3530", "620", "6759"].map((start) => [start, 16]),
    ["34", 15],
    ["37", 15],
    ["36", 14],
  );
  const gap = fc.constantFrom(
    "",
    " ",
    "  ",
    "\u00A0",
    "\u2009",
    "\u202F",
    "\t",
    ".",
    "-",
    " – ",
    "‑",
    "−",
    "\r\n",
    "` `",
  );
  const mark = fc.constantFrom("", "_", "*", "**", "`", "~", "```");
  fc.assert(
    fc.property(
      issuer,
      fc.stringMatching(/^\d{15}$/),
      gap,
      mark,
      fc.boolean(),
      ([start, length], rest, between, around, isWide) => {
        const number = checked((start + rest).slice(0, length - 1));
        const written = inFours(number, between);
        expect(maskSecrets(`use ${around}${isWide ? fullWidth(written) : written}${around} please`)).toBe(
          `use ${around}[card ending ${number.slice(-4)}]${around} please`,
        );
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("masking twice gives what masking once does", () => {
  const piece = fc.constantFrom(
    ...[
      VISA,
      inFours(VISA),
      inFours(VISA, "\n"),
      inFours(VISA, "-"),
      "40 12 88 88 88 88 18 81",
      "4242",
      "004",
      "7",
    ],
    ...[
      "6205 5000 0000 0000 004",
      "a://",
      "u:",
      "pw@",
      "a.co/",
      "?password=",
      "Bearer ",
      "Authorization: ",
      "DE44 ",
    ],
    ...[`sk-${"a1".repeat(8)}`, `AKIA${"A".repeat(16)}`, "x9y8z7w6", "[secret]", "card=", "a"],
    ..." \n.-_+@|<>/:",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12, size: "max" }), (pieces) => {
      const once = maskSecrets(pieces.join(""));
      expect(maskSecrets(once)).toBe(once);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
