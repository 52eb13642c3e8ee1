import { stemmer } from "stemmer";

// Words that can stand in for each other. A group decides nothing: it is one more feature, through
// which a phrase about an "advisor" teaches the model something about a "consultant".
const GROUPS = [
  "agent representative rep operator advisor adviser executive expert specialist consultant coach counsellor counselor mentor associate staff employee officer assistant technician engineer trainer",
  "human person people someone somebody anyone anybody",
  "manager supervisor boss senior lead superior owner director",
  "talk speak chat discuss converse",
  "call ring callback telephone",
  "contact reach connect",
  "helpline hotline helpdesk",
  "bot chatbot robot machine ai automated automatic computer",
  "real actual live genuine",
  "useless stupid dumb terrible awful worst rubbish pathetic horrible pointless hopeless unhelpful",
  "complain complaint grievance",
  "refund reimburse reimbursement rebate compensation restitution repay",
  "charge fee surcharge commission penalty",
  "payment transaction debit withdrawal purchase",
  "bill invoice statement receipt",
  "money cash funds amount",
  "twice double duplicate repeated multiple",
  "wrong incorrect mistake inaccurate",
  "unknown unfamiliar strange weird odd suspicious unauthorized unauthorised fraudulent unexpected",
  "extra additional",
  "policy terms conditions rules guarantee",
  "cancel cancellation terminate delete deletion remove removal close closure quit discontinue",
  "change update edit modify amend switch swap",
  "plan subscription membership tier package tariff contract",
  "premium pro gold platinum enterprise freemium basic standard starter vip",
  "disable deactivate suspend enable reactivate activate reinstate unsuspend",
  "problem issue error trouble bug glitch fault",
  "broken crash fail freeze faulty defective damaged",
  "gone vanished disappeared missing lost wiped erased",
  "customer client user",
  "he she they him them",
  "his her their",
  "want need wanna wish require",
  "show list display view see check",
  "help assist assistance",
  "thanks appreciate grateful cheers thx",
  "good great nice lovely perfect awesome brilliant excellent wonderful",
  "yes yeah yep yup sure ok okay alright",
  "bye goodbye farewell",
  "lunch dinner coffee breakfast drinks pizza snacks beer tea",
  "monday tuesday wednesday thursday friday saturday sunday tomorrow tonight",
];

const GROUP_OF_STEM = new Map(
  GROUPS.flatMap((words, group) => words.split(" ").map((word) => [stemmer(word), group] as const)),
);

export function groupOf(stem: string): number | undefined {
  return GROUP_OF_STEM.get(stem);
}
