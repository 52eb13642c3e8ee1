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
