import { signInLink } from "../../src/people/sign-ins.ts";

/** The console's routes, signed in as `deskhand console --as ROLE --name Ada` would. */
export async function consoleAs(world, role) {
  const person = { id: `terminal:${role}-Ada`, name: "Ada", role, customerId: null };
  const [, secret] = /sign-in=([\w-]+)/.exec(await signInLink(world.db, world.serviceUrl, person));
  const headers = { "content-type": "application/json", origin: world.serviceUrl, cookie: "" };
  const get = (path, options = {}) =>
    fetch(`${world.serviceUrl}/console/api/${path}`, { headers, ...options });
  const post = (path, body) => get(path, { method: "POST", body: JSON.stringify(body) });
  headers.cookie = (await post("sign-in", { secret })).headers.get("set-cookie");
  async function read(path) {
    const response = await get(path);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  return { get, post, read };
}
