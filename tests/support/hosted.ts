import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { serverAccount } from "../../src/infra/postgres/embedded/binaries.ts";
import { SUPERUSER } from "../../src/infra/postgres/embedded/cluster.ts";
import { findOnPath, isExecutable } from "../../src/infra/programs.ts";
import { freePort } from "./redis.ts";
import { scratchFolder } from "./servers.ts";

// The tests' Postgres as a provider would offer it: over TCP, behind a real PgBouncer, with TLS from a private CA.

const PGBOUNCER = findOnPath("pgbouncer") ?? ["/usr/sbin/pgbouncer"].find(isExecutable);

export const canHost = Boolean(PGBOUNCER && findOnPath("openssl"));
if (!canHost) console.warn("Skipping the tests of hosted Postgres: install pgbouncer and openssl.");

export const PASSWORD = "correct-horse";

/** PgBouncer does not run as root, and its account must read its files. */
function openToAll(folder) {
  chmodSync(folder, 0o755);
  for (const file of readdirSync(folder)) chmodSync(join(folder, file), 0o644);
}

/** A new CA, and its certificate for 127.0.0.1. */
export function certificates() {
  const folder = scratchFolder();
  const make = (name, options) => {
    const request = `req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`;
    const args = `${request} -keyout ${name}.key -out ${name}.crt ${options}`.trim().split(" ");
    execFileSync("openssl", args, { cwd: folder, stdio: "pipe" });
  };
  make("ca", "");
  make("server", "-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1");
  openToAll(folder);
  return { ca: join(folder, "ca.crt"), cert: join(folder, "server.crt"), key: join(folder, "server.key") };
}

/** A port that leads to `target`, and counts its clients. `changeLogin` may rewrite a client's first packet, or refuse it. */
async function relay(target, changeLogin = (packet) => packet) {
  const clients = new Set();
  const counts = { mostAtOnce: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    counts.mostAtOnce = Math.max(counts.mostAtOnce, clients.size);
    const upstream = connect({ ...target, noDelay: true });
    const close = () => {
      clients.delete(client);
      client.end();
      upstream.end();
    };
    for (const socket of [client, upstream]) socket.on("error", close).on("end", close);
    client.once("data", (packet) => {
      const login = changeLogin(packet, client);
      if (!login) return close();
      upstream.write(login);
      client.pipe(upstream).pipe(client);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const client of clients) client.destroy();
    server.close();
  });
  return Object.assign(counts, { port: server.address().port });
}

function postgresSocket() {
  return { path: join(new URL(inject("postgresUrl")).searchParams.get("host"), ".s.PGSQL.5432") };
}

function addressAt(port, { name, owner }, user = owner) {
  return `postgres://${user}:${PASSWORD}@127.0.0.1:${port}/${name}`;
}

/** Gives a test's database to a role that is no superuser, as a provider does. */
export async function withOwner(database) {
  const name = new URL(database.url).pathname.slice(1);
  const owner = `owner_${name.slice(-12)}`;
  await database.rows(`create role ${owner} login createrole password '${PASSWORD}'`);
  await database.rows(`alter database ${name} owner to ${owner}`);
  return { ...database, name, owner };
}

export async function directAddress(database) {
  return addressAt((await relay(postgresSocket())).port, database);
}

/** PgBouncer with its own defaults, but for where it listens, who may log in, and `settings`. */
export async function pgBouncer(database, { tls = null, target = "", ...settings } = {}) {
  const folder = scratchFolder();
  const [postgres, port] = [await relay(postgresSocket()), await freePort()];
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_file: "users.txt",
    ...(tls && {
      client_tls_sslmode: "require",
      client_tls_cert_file: tls.cert,
      client_tls_key_file: tls.key,
    }),
    ...settings,
  };
  const lines = [
    "[databases]",
    `${database.name} = host=127.0.0.1 port=${postgres.port} ${target}`,
    "[pgbouncer]",
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), `${lines.join("\n")}\n`);
  writeFileSync(join(folder, "users.txt"), `"${database.owner}" "${PASSWORD}"\n"${SUPERUSER}" ""\n`);
  openToAll(folder);

  const child = spawn(PGBOUNCER, ["pgbouncer.ini"], { cwd: folder, ...serverAccount() });
  onTestFinished(async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
  });
  let output = "";
  await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error(`PgBouncer did not start: ${output}`)));
    child.stderr.on("data", (chunk) => {
      output += chunk;
      if (output.includes("process up")) resolve();
    });
  });
  const clients = await relay({ host: "127.0.0.1", port });
  const query = tls ? `?sslmode=require&sslrootcert=${tls.ca}` : "";
  return { url: addressAt(clients.port, database) + query, clients };
}

/** As Supabase's pooler does, it finds the project by the end of the user's name, and gives Postgres the rest. */
export async function sharedPooler(database, project) {
  const { port } = await relay(postgresSocket(), (packet, client) => {
    const fields = packet.subarray(4).toString("latin1");
    const isKnown = fields.includes(`.${project}\0`);
    const body = isKnown
      ? fields.replace(`.${project}\0`, "\0")
      : "SFATAL\0CXX000\0MTenant or user not found\0\0";
    const sized = Buffer.from(`size${body}`, "latin1");
    sized.writeInt32BE(sized.length);
    if (isKnown) return sized;
    client.write(Buffer.concat([Buffer.from("E"), sized]));
    return null;
  });
  return addressAt(port, database, `${database.owner}.${project}`);
}
