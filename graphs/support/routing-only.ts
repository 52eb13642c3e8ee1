import type { Intent, IntentClassifier } from "../../src/domain/intent.ts";
import type { TurnModel } from "../common/turn-model.ts";
import { findRequests } from "./requests.ts";
import { readDetails } from "./understand/details.ts";

/**
 * What the router makes of a customer's first message, best first, with no tool in reach.
 * Where it would ask what is meant, this is the choice that it would put first.
 */
export async function intentsOf(
  text: string,
  classifier: IntentClassifier,
  model: TurnModel,
): Promise<Intent[]> {
  const asker = {
    about: { focus: null, awaiting: null, justReported: false },
    fromStaff: false,
    hasHistory: false,
    hasImages: false,
    isInPages: async () => false,
  };
  const { requests = [], mayMean = [] } = await findRequests(text, readDetails(text), {
    ...asker,
    classifier,
    model,
  });
  return (mayMean.length > 0 ? mayMean.slice(0, 1) : requests).map(({ intent }) => intent);
}
