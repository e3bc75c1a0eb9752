-- The fictional CRM that the standard profile describes. It loads into SQLite and PostgreSQL.
CREATE TABLE parties (id INTEGER PRIMARY KEY, name TEXT NOT NULL, phone TEXT, email TEXT);
CREATE TABLE support_cases (
  id INTEGER PRIMARY KEY, case_number TEXT NOT NULL UNIQUE, subject TEXT NOT NULL,
  state TEXT NOT NULL, assigned_to_id INTEGER, customer_id INTEGER NOT NULL);
CREATE INDEX cases_by_owner ON support_cases (assigned_to_id);
CREATE TABLE articles (id INTEGER PRIMARY KEY, title TEXT NOT NULL);
CREATE TABLE article_revisions (id INTEGER PRIMARY KEY, article_id INTEGER NOT NULL);
CREATE TABLE room_configurations (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE opportunities (
  id INTEGER PRIMARY KEY, reference_number TEXT UNIQUE, name TEXT NOT NULL,
  customer_id INTEGER NOT NULL);
CREATE TABLE quotes (
  id INTEGER PRIMARY KEY, reference_number TEXT NOT NULL UNIQUE, customer_id INTEGER NOT NULL,
  total NUMERIC(10, 2));
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, reference_number TEXT NOT NULL UNIQUE, customer_id INTEGER NOT NULL,
  total NUMERIC(10, 2));
-- Times are in UTC.
CREATE TABLE coverage_slots (
  starts_at TIMESTAMP NOT NULL, ends_at TIMESTAMP NOT NULL, rep_id INTEGER NOT NULL,
  covers_for_id INTEGER);
CREATE TABLE calls (
  rep_id INTEGER NOT NULL, started_at TIMESTAMP NOT NULL, outcome TEXT NOT NULL,
  wait_seconds INTEGER NOT NULL, talk_seconds INTEGER NOT NULL);
CREATE INDEX calls_by_rep ON calls (rep_id, started_at);
