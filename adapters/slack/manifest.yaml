# Paste this at https://api.slack.com/apps under "Create New App", "From a manifest".
# It uses Socket Mode. For HTTP, set socket_mode_enabled to false and add
# `request_url: https://YOUR-HOST/slack/events` under event_subscriptions and under interactivity.
display_information:
  name: Deskhand
  description: Answers support questions, opens tickets and fetches a person.
  background_color: "#1f4e5f"
features:
  bot_user:
    display_name: Deskhand
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - im:write
      # Receiving messages, and reading a post back when its outcome is unknown.
      - channels:history
      - groups:history
      - im:history
      - mpim:history
      # Finding out who is asking, and who can read the answer.
      - channels:read
      - groups:read
      - im:read
      - mpim:read
      - users:read
      - usergroups:read
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
