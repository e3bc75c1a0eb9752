"""A real CRM database for a test: SQLite, or PostgreSQL when TEST_DATABASE_URL is set."""

import os
import sqlite3
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
PROFILE = ROOT / "reviewqueue" / "demo" / "profile.toml"
CRM = "https://crm.example.com"
POSTGRES_URL = os.environ.get("TEST_DATABASE_URL")


class Crm:
    def __init__(self, url):
        self.url = url

    def execute(self, script):
        if self.url.startswith("sqlite"):
            with closing(sqlite3.connect(self.url.removeprefix("sqlite:///"))) as connection:
                connection.executescript(script)
        else:
            with psycopg.connect(self.url, autocommit=True) as connection:
                connection.execute(script)


@contextmanager
def standard_crm(folder):
    """Holds tests/data/crm.sql. On PostgreSQL it is a schema, which is quicker to make."""
    schema = f"crm_{uuid.uuid4().hex}"
    if POSTGRES_URL:
        Crm(POSTGRES_URL).execute(f"CREATE SCHEMA {schema}")
        joiner = "&" if urlsplit(POSTGRES_URL).query else "?"
        crm = Crm(f"{POSTGRES_URL}{joiner}options=-csearch_path%3D{schema}")
    else:
        crm = Crm(f"sqlite:///{folder}/crm.sqlite3")
    try:
        crm.execute(f"BEGIN; {(DATA / 'crm.sql').read_text(encoding='utf-8')} COMMIT;")
        yield crm
    finally:
        if POSTGRES_URL:
            Crm(POSTGRES_URL).execute(f"DROP SCHEMA {schema} CASCADE")
