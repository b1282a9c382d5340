// The tables of the ring, the halls and the wheel. A dealer is a player's account.
#pragma once

#include <string_view>

namespace reprise::dealings {

// Version 1. Players and halls take their numbers from `serials`, which only grows, so none is ever
// used twice. Bouts and transfers know a player by number alone, and outlive them.
inline constexpr std::string_view kDealingsTables = R"(
CREATE INDEX players_hidden ON players (id) WHERE hidden <> 0;

CREATE TABLE serials (
  number {SERIAL},
  time BIGINT NOT NULL);

CREATE TABLE dealers (
  player TEXT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
  number BIGINT NOT NULL UNIQUE,
  seen BIGINT NOT NULL,
  record BYTEA NOT NULL,
  list_order BIGINT NOT NULL,
  board_order BIGINT NOT NULL,
  hall BIGINT NOT NULL,
  hall_order BIGINT NOT NULL) {CLUSTERED};
CREATE INDEX dealers_listed ON dealers (list_order, player) WHERE list_order < 0;
CREATE INDEX dealers_ranked ON dealers (board_order, number);
CREATE INDEX dealers_by_hall ON dealers (hall, hall_order) WHERE hall > 0;

CREATE TABLE dues (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  command BIGINT NOT NULL,
  record BYTEA NOT NULL,
  PRIMARY KEY (player, command)) {CLUSTERED};

CREATE TABLE transfers (
  number {SERIAL},
  dealer BIGINT NOT NULL,
  time BIGINT NOT NULL,
  reason BIGINT NOT NULL,
  source BIGINT NOT NULL,
  target BIGINT NOT NULL,
  item TEXT NOT NULL,
  qty BIGINT NOT NULL,
  subject BIGINT NOT NULL,
  counter BIGINT NOT NULL,
  reversal BIGINT NOT NULL,
  charged BIGINT NOT NULL);
CREATE INDEX transfers_by_dealer ON transfers (dealer, number);

CREATE TABLE bouts (
  number {SERIAL},
  caller BIGINT NOT NULL,
  called BIGINT NOT NULL,
  slot BIGINT NOT NULL,
  record BYTEA NOT NULL);
CREATE INDEX bouts_by_caller ON bouts (caller, number);
CREATE INDEX bouts_by_called ON bouts (called, number);

CREATE TABLE halls (
  number BIGINT PRIMARY KEY,
  folded_name TEXT NOT NULL UNIQUE,
  old_number BIGINT NOT NULL,
  record BYTEA NOT NULL);
CREATE UNIQUE INDEX halls_imported ON halls (old_number) WHERE old_number > 0;

CREATE TABLE doors (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  hall BIGINT NOT NULL,
  invited BIGINT NOT NULL,
  PRIMARY KEY (player, hall)) {CLUSTERED};
CREATE INDEX doors_by_hall ON doors (hall);

CREATE TABLE gifts (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  gift BIGINT NOT NULL,
  counter BIGINT NOT NULL,
  taken BIGINT NOT NULL,
  PRIMARY KEY (player, gift, counter)) {CLUSTERED};

CREATE TABLE rounds (
  number BIGINT PRIMARY KEY,
  pocket BIGINT NOT NULL,
  nonce BYTEA NOT NULL,
  closed BIGINT NOT NULL) {CLUSTERED};
CREATE INDEX rounds_open ON rounds (number) WHERE closed = 0;

CREATE TABLE bets (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  round BIGINT NOT NULL,
  spot TEXT NOT NULL,
  chips BIGINT NOT NULL,
  PRIMARY KEY (player, round, spot)) {CLUSTERED};
CREATE INDEX bets_by_round ON bets (round);
)";

// Every dealing first reads its dealers, so the new name shuts out a replica of 1.0.0 that was left
// running. The index finds a player's settlements of one bout, and their gifts to one hall and
// revocations from it, without reading all their bets.
inline constexpr std::string_view kDealingsTables2 = R"(
ALTER TABLE dealers RENAME COLUMN seen TO seen_at;
CREATE INDEX transfers_by_subject ON transfers (dealer, subject, number) WHERE reason IN (2, 3, 13);
)";
// SQLite uses that index only for a query that repeats its condition.
inline constexpr std::string_view kOfSubject =
    " FROM transfers WHERE dealer = $1 AND subject = $2 AND reason IN (2, 3, 13) ";

}  // namespace reprise::dealings
