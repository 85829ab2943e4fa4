export const channelTables = `
CREATE TABLE channels (
  name TEXT PRIMARY KEY,
  app_id TEXT,
  server TEXT NOT NULL,
  bot TEXT NOT NULL,
  switched_on INTEGER NOT NULL,
  owner_id TEXT,
  pairing TEXT
) STRICT;

CREATE TABLE chats (
  id TEXT PRIMARY KEY,
  channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
  -- The service's own id, which changes when Telegram upgrades a group.
  address TEXT NOT NULL,
  name TEXT NOT NULL,
  main INTEGER NOT NULL,
  admitted INTEGER NOT NULL,
  agent_id TEXT NOT NULL DEFAULT 'default' REFERENCES agents ON DELETE SET DEFAULT,
  -- A message that shows progress, until the next text takes its place.
  placeholder TEXT,
  added_at INTEGER NOT NULL,
  UNIQUE (channel, address)
) STRICT;

-- The body goes once it is dealt with. The row stays a while, so that a redelivery is known.
CREATE TABLE chat_inbox (
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  address TEXT NOT NULL,
  message_id TEXT NOT NULL,
  body TEXT,
  run_id TEXT,
  received_at INTEGER NOT NULL,
  UNIQUE (chat, address, message_id)
) STRICT;
CREATE INDEX chat_inbox_waiting ON chat_inbox (chat) WHERE body IS NOT NULL;
CREATE INDEX chat_inbox_by_run ON chat_inbox (run_id) WHERE run_id IS NOT NULL;

-- The content goes once it is sent. The row stays a while, so that a key is taken once.
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  chat TEXT NOT NULL,
  text TEXT NOT NULL,
  files TEXT NOT NULL,
  card TEXT,
  reply_to TEXT,
  -- The message whose card this one takes the place of.
  replaces TEXT,
  -- Its failure raises no alert.
  quiet INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  pieces_sent INTEGER NOT NULL DEFAULT 0,
  resends INTEGER NOT NULL DEFAULT 0,
  -- Of the last piece, which is the one with a card's buttons.
  message_id TEXT,
  problem TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_open ON outbox (chat) WHERE state != 'sent';
CREATE INDEX outbox_cards ON outbox (id) WHERE card IS NOT NULL;
`;
