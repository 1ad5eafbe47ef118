"""An SMTP server that demands a login, and records each mail as Python's own parser reads it.

Its argument is `tls`, `starttls` or `plain`. It refuses the recipient nobody@, and hangs up
without a word once it has a mail for silent@.
"""

import asyncio
import base64
import email
import email.message
import email.policy
import json
import logging
import os
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


def record(entry: object) -> None:
    with open("received", "a") as file:
        file.write(json.dumps(entry) + "\n")


def describe(part: email.message.EmailMessage) -> dict[str, object]:
    content = part.get_payload(decode=True)
    return {
        "type": part.get_content_type(),
        "filename": part.get_filename(),
        "text": content.decode(errors="replace"),
        "base64": base64.b64encode(content).decode(),
    }


class Handler:
    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if address.startswith("nobody@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        record(
            {
                "sender": envelope.mail_from,
                "recipients": envelope.rcpt_tos,
                "encrypted": server.transport.get_extra_info("ssl_object") is not None,
                "raw": envelope.content.decode(errors="replace"),
                "headers": [[name, str(value)] for name, value in message.items()],
                "parts": [describe(part) for part in message.walk() if not part.is_multipart()],
            }
        )
        if any(address.startswith("silent@") for address in envelope.rcpt_tos):
            server.transport.abort()
        return "250 OK"


def authenticate(
    server: SMTP, session: Session, envelope: Envelope, mechanism: str, login: LoginPassword
) -> AuthResult:
    if (login.login, login.password) == (b"shop", os.environb[b"PASSWORD"]):
        return AuthResult(success=True)
    # As a careless server might, it quotes what it was sent.
    sent = base64.b64encode(b"\0%s\0%s" % (login.login, login.password)).decode()
    refusal = f"535 Wrong login {login.password.decode()} {sent}"
    return AuthResult(success=False, handled=False, message=refusal)


async def main(security: str) -> None:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain("server.pem", "server.key")

    def session() -> SMTP:
        return SMTP(
            Handler(),
            hostname="localhost",
            enable_SMTPUTF8=True,
            tls_context=context if security == "starttls" else None,
            authenticator=authenticate,
            auth_required=True,
            auth_require_tls=security == "starttls",
        )

    server = await asyncio.get_running_loop().create_server(
        session, "127.0.0.1", 0, ssl=context if security == "tls" else None
    )
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


logging.disable()
asyncio.run(main(sys.argv[1]))
