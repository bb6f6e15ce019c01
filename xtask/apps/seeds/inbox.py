"""Fills the inbox on the IMAP port that is given: 40 reports, and an invoice among them."""

import imaplib
import os
import sys
from email.message import EmailMessage

imap = imaplib.IMAP4("127.0.0.1", int(sys.argv[1]))
imap.login("agent", os.environ["APP_PASSWORD"])
for number in range(41):
    mail = EmailMessage()
    mail["To"] = "agent@mail.test"
    mail["Date"] = f"Mon, 02 Mar 2026 10:{number:02}:00 +0000"
    if number == 7:
        mail["From"], mail["Subject"] = "billing@lamps.test", "Invoice 1041"
        mail.set_content("Please pay $84.00 by Friday.")
        mail.add_attachment("item,price\nlamp,84.00\n", subtype="csv", filename="invoice.csv")
    else:
        mail["From"], mail["Subject"] = "reports@mail.test", f"Nightly report {number}"
        mail.set_content("All is well.")
    imap.append("INBOX", None, None, mail.as_bytes(policy=mail.policy.clone(linesep="\r\n")))
