title: Refund a duplicate charge
description: The customer was charged more than once for the same thing, and wants the extra charge back.
examples:
  - I was charged twice
  - There's a duplicate payment on my card, please refund it
  - You billed me two times for the same order
  - The same amount has gone out of my account twice
  - My statement shows two charges, and there should be only one
who: customer

steps:
  - read: orders__list_charges
    as: account

  - ask: Which charge is the duplicate?
    as: charge_id
    label: charge
    type: id
    options:
      # Only a charge that repeats an earlier one. With none, the bot hands off.
      from: >
        account.charges.filter(later, later.status == "paid" && account.charges.exists(first,
          first.status == "paid" && first.paid_at < later.paid_at
          && first.order_number == later.order_number && first.amount == later.amount))
      value: "{option.charge_id}"
      label: "{option.charge_id}: {money(option.amount, option.currency)} for {option.item}, on {option.date}"

  - read: orders__get_charge
    with: { charge_id: "{charge_id}" }
    as: charge

  - check: >
      account.charges.exists(other, other.charge_id != charge_id && other.status == "paid"
        && other.order_number == charge.order_number && other.amount == charge.amount)
    otherwise:
      - say: I can see only one payment of {money(charge.amount, charge.currency)} for {charge.item}.
      - hand_off: They say that {charge_id} is a duplicate, but no other charge matches it.

  - confirm: Refund {money(charge.amount, charge.currency)}, the duplicate charge {charge_id} for {charge.item}?

  - approve: Refunds above 100 need a lead.
    when: charge.amount > 100

  - write: orders__refund_charge
    with: { charge_id: "{charge_id}", amount: "{charge.amount}" }
    receipt: I've refunded {money(charge.amount, charge.currency)} for {charge.item}.

  - say: It can take 5 to 10 business days to reach your card.
