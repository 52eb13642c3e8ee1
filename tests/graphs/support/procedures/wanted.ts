export function wanted(label, type, options = null, current = null) {
  return { spec: { name: label.split(" ")[0], label, type, choices: null }, options, current };
}

export const ORDERS = [
  { value: 1042, label: "Order 1042: Wall display" },
  { value: 1043, label: "Order 1043: Door sensor" },
  { value: 1044, label: "Order 1044: Wall mount" },
];

export const CHARGES = [
  { value: "ch_203", label: "ch_203: $49.00 for Door sensor, on 2026-12-20" },
  { value: "ch_204", label: "ch_204: $1,200.50 for Wall display, on 2026-12-28" },
];

export const TWICE = [
  { value: "CH-701", label: "CH-701: $249.00 for Wall display, on 2026-12-14" },
  { value: "CH-702", label: "CH-702: $249.00 for Wall display, on 2026-12-15" },
];

export const LAMPS = [
  { value: "CH-703", label: "CH-703: $39.50 for Desk lamp, on 2026-12-02" },
  { value: "CH-704", label: "CH-704: $39.50 for Desk lamp, on 2026-12-03" },
];

/** A Tuesday and two Fridays. */
export const CLASSES = [
  { value: "B-11", label: "Morning yoga on 2027-01-12" },
  { value: "B-12", label: "Spin on 2027-01-08" },
  { value: "B-13", label: "Boxing on 2027-01-15" },
];
