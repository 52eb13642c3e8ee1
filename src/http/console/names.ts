import type { Adapters } from "../../domain/adapter.ts";
import { type Address, splitAddress } from "../../domain/people.ts";
import { SECOND_MS, within } from "../../infra/time.ts";

const LIMIT_MS = 2 * SECOND_MS;

/** What these people are called. Someone whose platform does not say in time is left out. */
export async function namesOf(adapters: Adapters, people: Address[]): Promise<Map<Address, string>> {
  const named = [...new Set(people)].map(async (person): Promise<[Address, string][]> => {
    const { platform, id } = splitAddress(person);
    const asking = adapters.get(platform)?.profile(id);
    const profile = asking && (await within(LIMIT_MS, asking).catch(() => null));
    return profile ? [[person, profile.name]] : [];
  });
  return new Map((await Promise.all(named)).flat());
}
