import { expect, test } from "vitest";
import { dataApiExposure } from "../../src/health/hosting.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { fewestConnections, shareConnections } from "../../src/infra/postgres/budget.ts";
import { remedyFor } from "../../src/infra/postgres/failures.ts";
import { knownTransactionPooler } from "../../src/infra/postgres/pooler.ts";
import { testDatabase } from "../support/servers.ts";

test.each([undefined, "redis://redis"])(
  "every budget is shared out whole, with REDIS_URL %s",
  (REDIS_URL) => {
    const fewest = fewestConnections({ REDIS_URL });
    for (let total = fewest; total <= 100; total++) {
      const { main, queue, reports } = shareConnections({ DATABASE_CONNECTIONS: total, REDIS_URL });
      expect([main + queue + reports, main >= 2, reports >= 1]).toEqual([total, true, true]);
      expect(REDIS_URL ? queue === 0 : queue >= 4).toBe(true);
    }
    expect(() => loadSettings({ DATABASE_CONNECTIONS: `${fewest - 1}`, REDIS_URL })).toThrow(
      `DATABASE_CONNECTIONS must be at least ${fewest}`,
    );
  },
);

test.each([
  ["", ""],
  ["?sslmode=require&channel_binding=require", "?sslmode=verify-full&channel_binding=require"],
  ["?sslrootcert=/ca.pem&sslmode=verify-ca", "?sslrootcert=/ca.pem&sslmode=verify-full"],
  ["?sslmode=disable", "?sslmode=disable"],
  ["?sslmode=no-verify", "?sslmode=no-verify"],
  ["?sslmode=require&uselibpqcompat=true", "?sslmode=require&uselibpqcompat=true"],
])("an address that ends in %j keeps the checks that it had, and its password", (given, used) => {
  const address = "postgres://me:100%sure@db.example.com/deskhand";
  const settings = loadSettings({ DATABASE_URL: address + given, ANALYTICS_DATABASE_URL: address + given });
  expect([settings.DATABASE_URL, settings.ANALYTICS_DATABASE_URL]).toEqual([address + used, address + used]);
});

test.each([
  ["ep-calm-sea-12-pooler.eu-central-1.aws.neon.tech", "Take -pooler out of its host name."],
  ["ep-calm-sea-12.eu-central-1.aws.neon.tech", null],
  ["aws-0-eu-west-1.pooler.supabase.com:6543", "Use port 5432 in place of 6543."],
  ["aws-0-eu-west-1.pooler.supabase.com:5432", null],
  ["our-pooler.example.com:6543", null],
])("%s is refused by name with: %s", (host, remedy) => {
  expect(knownTransactionPooler(`postgres://me@${host}/deskhand`)).toBe(remedy);
});

test.each([
  [
    { message: 'no pg_hba.conf entry for host "10.0.0.1", user "me", database "d", no encryption' },
    "over TLS",
  ],
  [{ message: "MaxClientsInSessionMode: max clients reached" }, "allow more connections"],
  [{ message: "sorry, too many clients already", code: "53300" }, "allow more connections"],
  [{ code: "CERT_HAS_EXPIRED" }, "Renew"],
  [{ code: "ENETUNREACH" }, "IPv6"],
  [{ code: "ENOTFOUND", hostname: "db.abcdefgh.supabase.co" }, "session pooler"],
])("%j has a remedy", (failure, remedy) => {
  expect(remedyFor(failure)).toContain(remedy);
});

test.each([
  ["?sslmode=verify_full", "sslmode is not one of"],
  ["?sslmode=require?sslrootcert=ca.pem", "a second ?"],
  ["?sslmode=verify-full&sslrootcert=package.json", "holds no certificate"],
  ["?sslmode=verify-full", "authority that is not trusted"],
])("an address that ends in %s is taken, and a failure of TLS names its cause", (options, cause) => {
  const { DATABASE_URL } = loadSettings({ DATABASE_URL: `postgres://me:pw@db.example.com/desk${options}` });
  expect(remedyFor({ code: "SELF_SIGNED_CERT_IN_CHAIN" }, DATABASE_URL)).toContain(cause);
  expect(remedyFor({ code: "28P01" }, DATABASE_URL)).toBeNull();
});

test.each(["#", "/", "?"])("a password with %s gets the hint to encode it", (character) => {
  const withPassword = (start) => `postgres://me:${start}${character}w@db.example.com/desk`;
  expect(() => loadSettings({ DATABASE_URL: withPassword("p") })).toThrow("write # as %23");
  expect(remedyFor({ code: "ENOTFOUND" }, withPassword("12"))).toContain("write # as %23");
});

test("tables that Supabase's Data API could serve are found, and the remedy closes them", async () => {
  const client = await (await testDatabase()).db.connect();
  try {
    await client.query("begin; create role anon");
    expect(await dataApiExposure(client)).toEqual([]);
    await client.query("grant select on all tables in schema public to anon");
    const [{ problem }] = await dataApiExposure(client);
    await client.query(problem.split("Run: ")[1]);
    expect(await dataApiExposure(client)).toEqual([]);
  } finally {
    await client.query("rollback").finally(() => client.release());
  }
});
