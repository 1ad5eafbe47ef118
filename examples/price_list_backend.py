"""A whole backend in one file: a price list in SQLite. It needs only Python's standard library.

SHOP_TOKEN=secret python3 price_list_backend.py prices.db 9000
"""

import hashlib
import hmac
import json
import os
import sqlite3
import sys
from contextlib import closing
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

ROW = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "price": {"type": "string", "pattern": r"^[0-9]{1,9}(\.[0-9]{1,2})?$"},
    },
    "required": ["id", "price"],
    "additionalProperties": False,
}
OPERATIONS = [
    {
        "name": "list_products",
        "type": "read",
        "description": "Lists every product with its price.",
        "input_schema": {"type": "object", "additionalProperties": False},
    },
    {
        # The name brings the guardrails on prices with it.
        "name": "price_update",
        "type": "write",
        "description": "Sets the prices of products.",
        "input_schema": {
            "type": "object",
            "properties": {"items": {"type": "array", "items": ROW, "minItems": 1}},
            "required": ["items"],
            "additionalProperties": False,
            "examples": [{"items": [{"id": "mug", "price": "11.00"}]}],
        },
    },
]
TABLES = """
CREATE TABLE IF NOT EXISTS products (id TEXT PRIMARY KEY, title TEXT, price TEXT);
CREATE TABLE IF NOT EXISTS applied (key TEXT PRIMARY KEY, mark TEXT);
INSERT OR IGNORE INTO products VALUES ('mug', 'Mug', '12.00'), ('kettle', 'Kettle', '100.00');
"""


class Refusal(Exception):
    """A 4xx, which promises that nothing changed. Its message reaches the agent."""

    def __init__(self, status: int, code: str, message: str) -> None:
        self.status, self.body = status, {"code": code, "message": message}


def list_products(db: sqlite3.Connection) -> Json:
    rows = db.execute("SELECT id, title, price FROM products").fetchall()
    return {
        "facts": {"prices": {id: price for id, _, price in rows}, "currency": "USD"},
        "untrusted": {id: title for id, title, _ in rows},
        "ids": [id for id, _, _ in rows],
    }


def describe(db: sqlite3.Connection, input: Json) -> Json:
    items, labels = [], {}
    for at, row in enumerate(input["items"]):
        found = db.execute("SELECT title, price FROM products WHERE id = ?", [row["id"]]).fetchone()
        if not found:
            raise Refusal(404, "not_found", f"there is no product {row['id']}")
        labels[row["id"]] = found[0]
        items.append(
            {
                "target": row["id"],
                "field": "price",
                "before": found[1],
                "after": f"{Decimal(row['price']):.2f}",
                "currency": "USD",
                "row": f"/items/{at}",
                "value": f"/items/{at}/price",
            }
        )
    old = {"items": [{"id": item["target"], "price": item["before"]} for item in items]}
    return {
        "summary": "Reprice " + ", ".join(labels.values()),
        "items": items,
        "version": hashlib.sha256(json.dumps(old).encode()).hexdigest(),
        "facts": {"labels": labels, "undo": {"operation": "price_update", "input": old}},
    }


def apply(db: sqlite3.Connection, body: Json, key: str) -> Json:
    """Looks at the key, compares the version and writes, all in one transaction."""
    db.execute("BEGIN IMMEDIATE")
    if not db.execute("SELECT 1 FROM applied WHERE key = ?", [key]).fetchone():
        approved = json.loads(body["canonical"])
        now = describe(db, approved["args"])
        if now["version"] != approved["target"]["backend"]["version"]:
            raise Refusal(409, "stale", "a price has changed since this was described")
        for item in now["items"]:
            db.execute("UPDATE products SET price = :after WHERE id = :target", item)
        db.execute("INSERT INTO applied VALUES (?, ?)", [key, body["mark"]])
    db.commit()
    return {"state": "applied"}


class Handler(BaseHTTPRequestHandler):
    def route(self, db: sqlite3.Connection) -> Json:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # Without this, an agent on the same machine could call /apply itself.
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), BEARER):
            raise Refusal(401, "unauthorized", "the bearer token is wrong")
        body = json.loads(sent or "{}")
        match self.path, body.get("operation"):
            case "/operations", _:
                return {"operations": OPERATIONS}
            case "/read", "list_products":
                return list_products(db)
            case "/describe", "price_update":
                return describe(db, body["input"])
            case "/apply", _:
                return apply(db, body, self.headers["Idempotency-Key"])
        raise Refusal(404, "not_found", "there is no such route or operation")

    def answer(self) -> None:
        try:
            with closing(sqlite3.connect(DATABASE)) as db:
                status, body = 200, self.route(db)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = answer


DATABASE, PORT = sys.argv[1:]
BEARER = f"Bearer {os.environ['SHOP_TOKEN']}".encode()
with closing(sqlite3.connect(DATABASE)) as tables:
    tables.executescript(TABLES)
server = ThreadingHTTPServer(("127.0.0.1", int(PORT)), Handler)
print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
