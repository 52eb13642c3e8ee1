import { expect, test } from "vitest";
import { readWithdrawal } from "../../../../graphs/support/understand/procedures/withdrawal.ts";

test.for([
  ["yes, cancel it", "withdraw"],
  ["Withdraw it.", "withdraw"],
  ["yeah please stop that", "withdraw"],
  ["ok, drop the request", "withdraw"],
  ["No!", "keep"],
  ["no, please don't cancel that", "keep"],
  ["nah keep it", "keep"],
  ["how long do they usually take?", null],
  ["what happens to my money if I cancel?", null],
  ["our dashboard is blank", null],
])("%s is %s", ([text, meaning]) => {
  expect(readWithdrawal(text)).toBe(meaning);
});
