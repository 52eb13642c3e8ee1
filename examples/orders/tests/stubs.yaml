# What the shop's tools answer in these tests. The first stub that fits a call is used.
orders__list_orders:
  with: { customer_id: 12345 }
  returns:
    orders:
      - &display { order_number: 1043, item: Wall display, total: 249, currency: USD, status: being packed }
      - &lamp { order_number: 1044, item: Desk lamp, total: 39.5, currency: USD, status: received }
      - &reader { order_number: 1045, item: Badge reader, total: 89, currency: USD, status: shipped }

orders__get_order:
  - with: { order_number: 1043 }
    after: { tool: orders__cancel_order, with: { order_number: 1043 } }
    returns: { order_number: 1043, item: Wall display, total: 249, currency: USD, status: cancelled }
  - { with: { order_number: 1043 }, returns: *display }
  - { with: { order_number: 1044 }, returns: *lamp }
  - { with: { order_number: 1045 }, returns: *reader }
  - error: There is no such order.

orders__cancel_order:
  returns: { status: cancelled }

orders__list_charges:
  with: { customer_id: 12345 }
  returns:
    charges:
      - {
          charge_id: CH-701,
          order_number: 1043,
          item: Wall display,
          amount: 249,
          currency: USD,
          date: 2026-12-14,
          paid_at: 2026-12-14T09:30:00Z,
          status: paid,
        }
      - &large {
          charge_id: CH-702,
          order_number: 1043,
          item: Wall display,
          amount: 249,
          currency: USD,
          date: 2026-12-15,
          paid_at: 2026-12-15T09:30:00Z,
          status: paid,
        }
      - {
          charge_id: CH-703,
          order_number: 1044,
          item: Desk lamp,
          amount: 39.5,
          currency: USD,
          date: 2026-12-18,
          paid_at: 2026-12-18T09:30:00Z,
          status: paid,
        }
      - &small {
          charge_id: CH-704,
          order_number: 1044,
          item: Desk lamp,
          amount: 39.5,
          currency: USD,
          date: 2026-12-19,
          paid_at: 2026-12-19T09:30:00Z,
          status: paid,
        }
      - {
          charge_id: CH-705,
          order_number: 1045,
          item: Badge reader,
          amount: 89,
          currency: USD,
          date: 2026-12-02,
          paid_at: 2026-12-02T09:30:00Z,
          status: paid,
        }

orders__get_charge:
  - { with: { charge_id: CH-702 }, returns: *large }
  - { with: { charge_id: CH-704 }, returns: *small }

orders__refund_charge:
  returns: { status: refunded }
