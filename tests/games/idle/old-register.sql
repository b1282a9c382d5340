-- An empty database with the tables and columns of Anamnesia Idle's server, less their constraints.
CREATE TABLE users (id INTEGER PRIMARY KEY, name, name_key, password, created_at, look);
CREATE TABLE sessions (token_hash, user_id, created_at, expires_at);
CREATE TABLE saves (user_id INTEGER PRIMARY KEY, counter, writer_id, god, record, updated_at, tick_base);
CREATE TABLE standings (user_id, board, level, score, key1, key2);

CREATE TABLE halls (id INTEGER PRIMARY KEY, name, name_key, founder_id, created_at, look);
CREATE TABLE members (user_id INTEGER PRIMARY KEY, hall_id, joined_at);
CREATE TABLE petitions (id INTEGER PRIMARY KEY, hall_id, user_id, kind, by_user_id, created_at);
CREATE TABLE hall_rooms (hall_id, room, tier);
CREATE TABLE hall_progress (hall_id, room, what, qty);
CREATE TABLE gifts (user_id, gift_id, hall_id, room, what, qty, taken, value, created_at);

CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, from_id, to_id, room, body, created_at);
CREATE TABLE chat_reads (user_id, talk, last_id);
CREATE TABLE blocks (user_id, blocked_id, created_at);

CREATE TABLE wheel_purses (user_id INTEGER PRIMARY KEY, coins, staked, returned);
CREATE TABLE wheel_buyins (user_id, buyin_id, coins, created_at);
CREATE TABLE wheel_payouts (user_id, seq, coins, created_at);
CREATE TABLE wheel_rounds (id INTEGER PRIMARY KEY, pocket, settled_at);
CREATE TABLE wheel_bets (round_id, user_id, spot, stake, won);

CREATE TABLE bouts (id INTEGER PRIMARY KEY, caller_id, called_id, caller, called, caller_fighter,
  called_fighter, seed, slot, prize, stake, winner_id, on_points, created_at);
CREATE TABLE bout_settlements (user_id, seq, bout_id, won, opponent, item, slot, settled,
  collected_item, collected_coins, created_at);
CREATE TABLE bout_ledger (user_id INTEGER PRIMARY KEY, settled_through, owed);
CREATE TABLE bout_escrow (user_id, slot, bout_id);
