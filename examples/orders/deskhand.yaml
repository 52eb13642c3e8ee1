# From the checkout: DESKHAND_CONFIG=examples/orders/deskhand.yaml npx deskhand tools list --demo
mcpServers:
  orders:
    command: node
    args: [examples/orders/server.js]
    tools:
      get_order: { access: customer, pin: customer_id, read_only: true, cache: 30s }
      cancel_order: { access: customer, pin: customer_id }
