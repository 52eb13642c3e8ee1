# From the checkout: DESKHAND_CONFIG=examples/orders/deskhand.yaml npx deskhand chat --demo --as customer:12345
procedures: [procedures]

mcpServers:
  orders:
    command: node
    args: [examples/orders/server.js]
    tools:
      list_orders: { access: customer, pin: customer_id, read_only: true }
      get_order: { access: customer, pin: customer_id, read_only: true, cache: 30s }
      list_charges: { access: customer, pin: customer_id, read_only: true }
      get_charge: { access: customer, pin: customer_id, read_only: true }
      # Only the procedures call these. They ask for the customer's yes, and say when a lead must approve.
      cancel_order: { access: customer, pin: customer_id, only_in_procedures: true }
      refund_charge: { access: customer, pin: customer_id, only_in_procedures: true }
