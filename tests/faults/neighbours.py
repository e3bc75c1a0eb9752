"""The same work twice: with every destination well, and with some that never answer.

The two run side by side, so that whatever else the machine does weighs on both alike.
"""

import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tests.faults.company import ADD_RECIPIENTS, BusyServer, company, mail_to, model_of, one
from tests.faults.report import at_most
from tests.support import texts
from tests.support.crm import Crm
from tests.support.installation import Installation, children_of
from tests.support.servers import Reply, mail_server
from tests.support.waiting import wait_for

QUEUE_WORK = """
from reviewqueue.briefings.actions import decide, submit
from reviewqueue.delivery.chat import notify_channels
from reviewqueue.delivery.models import ChatChannel, Webhook
from reviewqueue.generation.actions import queue_daily
from django.utils import timezone
for url in {urls}:
    Webhook.objects.create(url=url)
for _ in range(4):
    ChatChannel.objects.create(name="Leads", service="teams", url=url)
queue_daily("cron", Recipient.objects.all(), timezone.localdate())
admin = User.objects.get(username="admin")
for n in range({size}):
    fields = dict(recipient=f"posted {{n}}", recipient_email="a@company.example", rep_ids=["7"])
    briefing, _ = submit.submit("generator", submit.Submission({text!r}, **fields))
    decide.approve(admin, briefing, briefing.latest_check)
    notify_channels(None, "A briefing is approved.", "/", key=str(n))
"""
WORK = {
    "generation": (1, "created_at FROM generation_attempt"),
    "release": (1, "created_at FROM delivery_delivery WHERE channel = 'email'"),
    "mail": (1, "sent_at FROM delivery_delivery WHERE channel = 'email'"),
    "the other receiver": (3, "sent_at FROM delivery_delivery WHERE webhook_id = 2"),
    "the other chat": (1, "sent_at FROM delivery_channelnotice WHERE channel_id = 4"),
}
"""How many rows each makes for one of `size`, and the column that says when."""
HUNG = {
    "mail": ["mail"],
    "receiver": ["webhook 1"],
    "chats": ["channel 1", "channel 2", "channel 3"],
}
TABLES = {"receiver": "delivery_webhook", "chats": "delivery_chatchannel"}


def run(app, size, hangs):
    with (
        company(app, size),
        model_of(app),
        mail_server() as mailbox,
        BusyServer(Reply()) as receiver,
        socket.create_server(("127.0.0.1", 0)) as silent,
    ):
        mail_to(app, mailbox.port)
        work = QUEUE_WORK.format(urls=[receiver.url] * 2, size=size, text=texts.CLEAN)
        app.set_up(ADD_RECIPIENTS.format(size) + work)
        Crm(app.settings["CRM_DATABASE_URL"]).execute("CREATE DATABASE well TEMPLATE app")
        well_url = app.settings["DATABASE_URL"].removesuffix("app") + "well"
        with Installation(app.folder / "well", **app.settings | {"DATABASE_URL": well_url}) as well:
            port = silent.getsockname()[1]
            if hangs == "mail":
                app.settings |= {"EMAIL_PORT": port, "EMAIL_TIMEOUT": 5}
            else:
                Crm(app.settings["DATABASE_URL"]).execute(
                    f"UPDATE {TABLES[hangs]} SET url = 'http://127.0.0.1:{port}' "
                    f"WHERE id <= {len(HUNG[hangs])}"
                )
            with ThreadPoolExecutor() as threads:
                kinds = sorted(WORK.keys() - {hangs})
                usual, measured = threads.map(lambda each: _time(each, size, kinds), (well, app))
        paused = "SELECT destination FROM background_trouble WHERE paused_until IS NOT NULL"
        found = wait_for(lambda: app.query(paused), pause=0.5)
    promises = {"only what hangs is paused": [name for (name,) in found if name not in HUNG[hangs]]}
    for name in kinds:
        promises |= at_most(1.2, name, measured[name], usual[name])
    return promises


def _time(app, size, kinds):
    """The seconds from a worker's start to the end of each kind of work."""
    worker = app.start("worker")
    wait_for(lambda: children_of(worker.pid))
    started, seconds = datetime.now(UTC), {}
    for name in kinds:
        count, rows = WORK[name]
        column, table = rows.split(" ", 1)
        last = f"SELECT CASE count({column}) WHEN {count * size} THEN max({column}) END {table}"
        ended = wait_for(lambda last=last: one(app, last), 600, pause=1)
        seconds[name] = (ended - started).total_seconds()
    return seconds
