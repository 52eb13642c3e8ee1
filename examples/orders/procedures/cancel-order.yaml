title: Cancel an order
description: The customer wants to cancel an order that they have placed.
examples:
  - Please cancel my order
  - I don't want order 1042 any more
  - I ordered the wrong thing, can you stop it before it ships?
  - Call off my purchase
who: customer

steps:
  - read: orders__list_orders
    as: account

  - ask: Which order would you like to cancel?
    as: order_number
    type: integer
    options:
      from: account.orders
      value: "{option.order_number}"
      label: "Order {option.order_number}: {option.item}"

  - read: orders__get_order
    with: { order_number: "{order_number}" }
    as: order

  - check: order.status != "cancelled"
    otherwise:
      - say: Order {order_number} ({order.item}) is already cancelled.

  - check: order.status != "shipped"
    otherwise:
      - say: Order {order_number} ({order.item}) has shipped, so I can't cancel it. To send it back, ask me for a person.

  - confirm: Cancel order {order_number}, {order.item}, for {money(order.total, order.currency)}?

  - write: orders__cancel_order
    with: { order_number: "{order_number}" }
    receipt: Order {order_number} ({order.item}) is cancelled.
